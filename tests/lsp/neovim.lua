-- Drives the server from Neovim, set up with the lines of docs/editors.md, in a copy of examples/.
--   nvim --clean --headless -l tests/lsp/neovim.lua        with hlsl2x on PATH
local root = vim.fs.dirname(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0]))))
local folder = vim.fn.tempname()
vim.fn.mkdir(folder .. '/include', 'p')
for _, name in ipairs({ 'shaders.json', 'lit.hlsl', 'blur.hlsl', 'include/lighting.hlsli' }) do
  assert(vim.uv.fs_copyfile(root .. '/examples/' .. name, folder .. '/' .. name))
end
for block in table.concat(vim.fn.readfile(root .. '/docs/editors.md'), '\n'):gmatch('```lua\n(.-)```') do
  assert(loadstring(block))()
end
vim.cmd('filetype on')
vim.o.swapfile = false

local function expect(what, holds)
  if not vim.wait(30000, function() return holds() and true or false end, 10) then
    error(what .. ' did not happen; the diagnostics are ' .. vim.inspect(vim.diagnostic.get()), 2)
  end
  io.stdout:write('ok: ' .. what .. '\n')
end

local function text_of(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n') end

local function has(buffer, text) return text_of(buffer):find(text, 1, true) end

local function diagnostic_with(text)
  return vim.iter(vim.diagnostic.get(0)):find(function(each) return each.message:find(text, 1, true) end)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, 'utf-16')
  local _, response = next(assert(vim.lsp.buf_request_sync(0, method, params, 30000)))
  return assert(response.result, vim.inspect(response))
end

local function act(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title, 1, true) end })
end

vim.cmd.edit(folder .. '/lit.hlsl')
local shader = vim.api.nvim_get_current_buf()
expect('the server attaches', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

-- Typing, after characters of two UTF-16 units and of several bytes.
go_to('float3 light =')
vim.cmd('normal! o  /* 😀 é */ light *= sun')
local offered = {}
for character in ('.colur;'):gmatch('.') do
  vim.cmd('normal! A' .. character)
  vim.wo.virtualedit = 'onemore'
  vim.fn.cursor(0, vim.fn.col('$'))
  offered[character] = vim.tbl_map(function(item) return item.label end, ask('textDocument/completion').items)
end
expect('members are offered', function() return vim.list_contains(offered['.'], 'colour') end)
expect('the typo is marked', function()
  local found = diagnostic_with('colur')
  return found and vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col) == 'colur'
end)
act('colour')
expect('the fix mends it', function() return has(shader, 'é */ light *= sun.colour;') and #vim.diagnostic.get(0) == 0 end)

go_to('fogDensity')
expect('hover gives the offset', function() return ask('textDocument/hover').contents.value:lower():find('offset') end)
vim.lsp.inlay_hint.enable()
expect('offsets are hints', function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
local function is_skipped()
  local tokens = vim.lsp.semantic_tokens.get_at_pos(shader, vim.fn.search('float3 shadow =', 'nw') - 1, 10) or {}
  return tokens[1] and tokens[1].type == 'comment'
end
expect('a skipped branch is a comment', is_skipped)

act('Show the output for msl')
expect('the output opens', function() return #vim.api.nvim_list_wins() == 2 end)
local output = vim.fn.winbufnr(2)
expect('the output is Metal', function() return has(output, 'fragment') and not has(output, 'sample_compare') end)
act('SHADOWS: 1')
expect('the output follows the permutation', function() return has(output, 'sample_compare') end)
expect('the colours follow the permutation', function() return not is_skipped() end)
go_to('return albedo')
vim.cmd('normal! O  double wide = light.x; light.x = float(wide * wide);')
expect('what Metal lacks is marked', function() return diagnostic_with('[msl]') and has(output, 'error') end)
vim.cmd('normal! dd')
vim.api.nvim_win_close(vim.fn.win_getid(2), true)

go_to('diffuse(')
vim.lsp.buf.rename('lambert')
local header = folder .. '/include/lighting.hlsli'
expect('rename reaches the header', function()
  return has(shader, 'lambert(sun') and vim.fn.bufloaded(header) == 1 and has(vim.fn.bufnr(header), 'lambert(')
end)
expect('the renamed shader has no errors', function() return #vim.diagnostic.get() == 0 end)
vim.lsp.buf.definition()
expect('definition goes to the header', function() return vim.api.nvim_buf_get_name(0):find('lighting.hlsli', 1, true) end)
expect('the closed output stays closed', function() return #vim.api.nvim_list_wins() == 1 end)
