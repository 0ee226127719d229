"""step.py CAPTURE: steps through the captured shader in RenderDoc, and compares what it shows with the comments that
start with "sees" in the source that the shader itself holds."""
import re
import sys

import renderdoc as rd


def numbers(variable):
    values = {rd.VarType.Float: variable.value.f32v, rd.VarType.SInt: variable.value.s32v}
    return list(values.get(variable.type, variable.value.u32v)[:variable.rows * variable.columns])


def leaves(name, variable):
    """Each scalar, vector and matrix in a variable, under its path. Members go by number, since RenderDoc 1.24 loses
    their names when a whole value is stored."""
    if not variable.members:
        yield name, numbers(variable)
    for index, member in enumerate(variable.members):
        yield from leaves(f'{name}.{index}', member)


def shown(mappings, registers):
    """The innermost of the variables that share a name comes first."""
    values = {}
    for mapping in mappings:
        register = registers.get(mapping.variables[0].name)
        for path, value in leaves(mapping.name, register) if register else ():
            values.setdefault(path, value)
    return values


def follow(controller):
    """What is shown at each visit of each line, by file and line."""
    trace = controller.DebugThread((0, 0, 0), (3, 0, 0))
    places = {info.instruction: info for info in trace.instInfo}
    registers, visits, current = {}, {}, {}
    while states := controller.ContinueDebug(trace.debugger):
        for state in states:
            for change in state.changes:
                registers.pop(change.before.name, None)
                registers[change.after.name] = change.after
            info = places.get(state.nextInstruction)
            if info is None or info.lineInfo.fileIndex < 0:
                continue
            # Coming back from a call is no new visit.
            depth, line = len(state.callstack), (info.lineInfo.fileIndex, info.lineInfo.lineStart)
            current = {level: at for level, at in current.items() if level <= depth}
            if current.get(depth) != line:
                current[depth] = line
                values = shown(list(info.sourceVars) + list(trace.sourceVars), registers)
                visits.setdefault(line, []).append({**values, 'stack': list(state.callstack)})
    controller.FreeTrace(trace)
    return visits


def differences(claim, visits):
    wanted = [] if claim == 'nothing' else claim.split(';')
    if len(wanted) != len(visits):
        yield f'{len(visits)} visits'
    for pairs, values in zip(wanted, visits):
        for name, expected in (pair.split('=') for pair in pairs.split()):
            actual = ','.join(item if name == 'stack' else f'{item:g}' for item in values.get(name, ())) or 'none'
            if actual != expected:
                yield f'{name} is {actual}, not {expected}'


def main():
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    capture = rd.OpenCaptureFile()
    capture.OpenFile(sys.argv[1], '', None)
    result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
    if controller is None:
        sys.exit(f'RenderDoc cannot replay the capture: {result}')
    dispatch = next(action for action in controller.GetRootActions() if action.flags & rd.ActionFlags.Dispatch)
    controller.SetFrameEvent(dispatch.eventId, True)
    files = controller.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute).debugInfo.files
    visits = follow(controller)
    claims = [(index, file.filename, number, found[1]) for index, file in enumerate(files)
              for number, text in enumerate(file.contents.split('\n'), 1)
              if (found := re.search(r'// sees (.*)', text))]
    faults = [f'{name}:{line}: {fault}' for index, name, line, claim in claims
              for fault in differences(claim, visits.get((index, line), []))]
    print(*faults, f'{len(claims)} lines checked in {len(files)} files, {len(faults)} faults', sep='\n')
    controller.Shutdown()
    capture.Shutdown()
    rd.ShutdownReplay()
    sys.exit(1 if faults or not claims else 0)


main()
