"""Prints each field of a package's actions, as ROS 2's own parsers read them."""

import pathlib
import sys
import tempfile

from rosidl_adapter.action import convert_action_to_idl
from rosidl_adapter.parser import parse_action_file
from rosidl_parser.definition import Action, IdlLocator
from rosidl_parser.parser import parse_idl_file

# The adapter tells of its progress on standard output.
out, sys.stdout = sys.stdout, sys.stderr

package = pathlib.Path(sys.argv[1]).resolve()
for path in sorted(package.glob("action/*.action")):
    spec = parse_action_file(package.name, str(path))
    # The code generators read the IDL that is made from an action.
    with tempfile.TemporaryDirectory() as scratch:
        idl = convert_action_to_idl(package, package.name, path.relative_to(package), pathlib.Path(scratch))
        [action] = parse_idl_file(IdlLocator(idl.parent, pathlib.Path(idl.name))).content.get_elements_of_type(Action)
    for part in ("goal", "result", "feedback"):
        message = getattr(spec, part)
        members = [member.name for member in getattr(action, part).structure.members]
        if members != [field.name for field in message.fields]:
            sys.exit(f"{path.name}: the IDL of the {part} has {members}")
        items = ", ".join(str(item) for item in message.constants + message.fields)
        print(f"{spec.action_name} {part}: {items}", file=out)
