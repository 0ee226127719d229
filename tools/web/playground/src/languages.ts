import { HighlightStyle, StreamLanguage, syntaxHighlighting, type StreamParser } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { json } from '@codemirror/legacy-modes/mode/javascript';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

import type { Language } from './targets.js';

const FLOW = 'break case continue default discard do else for if return switch while const struct';

const wordSet = (words: string) => Object.fromEntries(words.split(/\s+/).map(word => [word, true]));

/** A function's name is known by the bracket after it, and a semantic or an attribute by its first characters. */
function cLike(name: string, keywords: string, types: RegExp): StreamParser<unknown> {
  const base = clike({
    name,
    keywords: wordSet(`${FLOW} ${keywords}`),
    blockKeywords: wordSet('case do else for if switch while struct cbuffer'),
    atoms: wordSet('true false'),
    indentSwitch: false,
  });
  return {
    ...base,
    token(stream, state) {
      const style = base.token(stream, state),
        word = stream.current();
      if (style !== 'variable') return style;
      if (types.test(word)) return 'typeName';
      if (/^(SV_|gl_|[@#])/i.test(word)) return 'meta';
      return stream.match(/^\s*\(/, false) ? 'variableName.function' : null;
    },
  };
}

const HLSL_TYPES = new RegExp(
  '^(?:' +
    [
      '(?:bool|u?int|dword|half|float|double|min1[026](?:float|u?int)|(?:u?int|float)(?:16|32|64)_t)(?:[1-4](?:x[1-4])?)?',
      'void|vector|matrix|Sampler(?:Comparison)?State|ConstantBuffer|TextureBuffer|RaytracingAccelerationStructure|Ray\\w+',
      '(?:RW|RasterizerOrdered|Append|Consume)?(?:Texture(?:[123]D|Cube)(?:MS)?(?:Array)?|(?:Structured|ByteAddress)?Buffer)',
      '(?:Input|Output)Patch|(?:Point|Line|Triangle)Stream',
    ].join('|') +
    ')$',
);

const spirv: StreamParser<unknown> = {
  token(stream) {
    if (stream.match(/^;.*/)) return 'comment';
    if (stream.match(/^"(?:[^"\\]|\\.)*"/)) return 'string';
    if (stream.match(/^%\w+/)) return 'typeName';
    if (stream.match(/^Op\w+/)) return 'keyword';
    if (stream.match(/^-?\d[\w.+-]*/)) return 'number';
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
};

const PARSERS: Record<Language, StreamParser<unknown>> = {
  hlsl: cLike(
    'hlsl',
    `cbuffer tbuffer register packoffset static uniform groupshared in out inout inline precise
    row_major column_major nointerpolation noperspective centroid linear snorm unorm globallycoherent typedef template
    typename namespace using enum class operator this sizeof export`,
    HLSL_TYPES,
  ),
  wgsl: cLike(
    'wgsl',
    'fn let var override alias loop continuing enable requires diagnostic',
    /^(?:bool|[iuf]32|f16|vec[2-4][iufh]?|mat[2-4]x[2-4][fh]?|array|atomic|ptr|sampler(?:_comparison)?|texture_\w+)$/,
  ),
  glsl: cLike(
    'glsl',
    `layout uniform buffer shared in out inout flat noperspective centroid precision highp mediump
    lowp precise invariant readonly writeonly coherent`,
    /^(?:void|bool|u?int|float|double|[biud]?vec[2-4]|d?mat[2-4](?:x[2-4])?|[iu]?(?:sampler|image|texture)(?:[123]D|Cube|Buffer)\w*|sampler)$/,
  ),
  msl: cLike(
    'msl',
    `using namespace template typename static inline constexpr constant device thread threadgroup vertex
    fragment kernel`,
    /^(?:void|(?:packed_)?(?:bool|u?(?:char|short|int|long)|half|float)(?:[2-4](?:x[2-4])?)?|array|sampler|atomic_u?int|(?:texture|depth)(?:[123]d|cube)\w*)$/,
  ),
  spirv,
  json: { ...json, tokenTable: { property: tags.propertyName } },
};

export function language(name: Language): Extension {
  return StreamLanguage.define(PARSERS[name]);
}

export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: 'var(--keyword)' },
    { tag: [tags.typeName, tags.propertyName], color: 'var(--type)' },
    { tag: tags.function(tags.variableName), color: 'var(--function)' },
    { tag: [tags.number, tags.atom, tags.bool], color: 'var(--number)' },
    { tag: [tags.string, tags.meta], color: 'var(--string)' },
    { tag: tags.comment, color: 'var(--faint)' },
  ]),
);
