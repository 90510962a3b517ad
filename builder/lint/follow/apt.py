"""Follows apt: its sources and keys, Pythons, the driver, and the parts of CUDA's toolkit."""

import re
from fnmatch import fnmatchcase

from builder.diagnose.hiding import COMPAT
from builder.lint.apt_packages import Member, newest_build
from builder.lint.bases.nvidia_cuda import CUDA_HOME, NEW_KEY, OLD_KEY
from builder.lint.bases.systems import facts_of
from builder.lint.contents import Reach
from builder.lint.finding import Edit, error
from builder.lint.follow import apt_pins
from builder.lint.follow.moment import Moment
from builder.lint.libraries import TOOLKIT, Library, is_known_cuda, toolkit
from builder.project.installs.apt import python_among
from builder.project.installs.arguments import Arguments, split_arguments
from builder.support.tables import table_beside

REPOSITORY = r"(?P<kind>cuda|machine-learning)(/repos/|-repo-)(?P<system>[^/\s_]+)"
PART_OF_TOOLKIT = r"(?P<part>[a-z-]+?)(-dev)?(-(?P<major>\d{1,2})([-.](?P<minor>\d))?)?"
KEY_ADDRESS = "https://developer.download.nvidia.com/compute/{}/x86_64/" + NEW_KEY + ".pub"


def note_sources(moment: Moment) -> None:
    """Note what any command does to NVIDIA's repositories and keys."""
    apt, text = moment.contents.apt, moment.text
    if moment.ran.words[0] in ("rm", "mv", "sed") and re.search(r"sources\.list\.d|(cuda|nvidia)\S{0,100}\.list", text):
        # What is left may be signed with any key.
        apt.keys.add(NEW_KEY)
        return
    for named in re.finditer(REPOSITORY, text):
        is_plain = re.fullmatch(r"(ubuntu|debian)\d+", named["system"])
        apt.repositories.add(f"{named['kind']}/{named['system']}" if is_plain else "unknown")
    if re.search(r"cuda-keyring|nvidia\S{0,100}\.list|-repo-\S{0,100}\.deb", text) and not apt.repositories:
        apt.repositories.add("unknown")
    if re.search(f"{NEW_KEY}|cuda-keyring|cuda-archive-keyring|trusted=yes|allow-?insecure", text, re.IGNORECASE):
        apt.keys.add(NEW_KEY)
    if OLD_KEY in text.lower() and "del" not in moment.ran.words:
        apt.keys.add(OLD_KEY)
    apt.has_preferences |= "/preferences" in text and not re.search(r"\.pin\b|pin-600", text)


def follow_other(moment: Moment) -> None:
    verb, *names = split_arguments("apt", moment.ran.words[1:]).operands or [""]
    contents = moment.contents
    if verb == "update":
        _check_key(moment)
    elif verb == "unhold":
        contents.apt.held = {held for held in contents.apt.held if held not in names and "$" not in moment.text}
    elif verb in ("remove", "purge"):
        for name in names:
            _remove(name, moment)


def install(moment: Moment, arguments: Arguments) -> None:
    pins = {name.removesuffix(":amd64"): pin for name, _, pin in (word.partition("=") for word in arguments.operands)}
    names = [name for name in pins if re.search(table_beside(__file__)["nvidias"], name)]
    if any(re.fullmatch(r"python3(-.*|\.\d+.*)?", name) for name in pins):
        moment.contents.has_python = True
    if python_among(list(pins)) not in (None, moment.contents.base.python):
        # uv may then take either.
        moment.contents.has_python = False
    if any(word.startswith(("$", "`")) for word in pins) or (names and moment.ran.command.conditional):
        moment.cannot_follow()
    if moment.ran.command.conditional:
        return
    members = {member: pins[name] for name in names if (member := Member.named(name))}
    for name in names:
        if not Member.named(name):
            _install_other(name, moment)
    apt_pins.install(moment, members, arguments)


def _install_other(name: str, moment: Moment) -> None:
    table, contents = table_beside(__file__), moment.contents
    # nvtop is known to depend on the driver only there: iot-salzburg/gpu-jupyter#107.
    if re.fullmatch(table["drivers"], name) and (name != "nvtop" or contents.base.system == "ubuntu20.04"):
        contents.driver.packages[name] = moment.at
    facts, part = facts_of(contents.base.system), re.fullmatch(PART_OF_TOOLKIT, name)
    if name in ("nvidia-cuda-toolkit", "nvidia-cuda-dev") and "cuda" in facts:
        contents.add(*toolkit(TOOLKIT, facts["cuda"], moment.line))
        contents.nvcc["/usr"] = facts["cuda"]
    elif name == "nvidia-cudnn" and "cudnn" in facts:
        contents.add(Library("cudnn", facts["cuda"], moment.line, facts["cudnn"]))
    elif part and part["part"] in table["parts"] and (cuda := _cuda_of(part, moment)):
        _install_part(name, table["parts"][part["part"]].split(), cuda, moment)
    elif name == "nvidia-cuda-toolkit" or not re.fullmatch(f"{table['drivers']}|{table['harmless']}", name):
        said = f"What apt's {name[:80]} holds is unknown, so no library is reported as missing."
        moment.doubt(Reach.LIBRARIES if name.startswith("lib") else Reach.ANYTHING, said)


def _cuda_of(part: re.Match[str], moment: Moment) -> str | None:
    if part["minor"]:
        cuda = f"{int(part['major'])}.{part['minor']}"
        return cuda if is_known_cuda(cuda) else None
    is_pinned = any(word.startswith(f"{part[0]}=") for word in moment.ran.words)
    newest = newest_build(Member(part[0], "cuda", None, None), moment.contents.apt.repositories)
    return newest.cuda if newest and not part["major"] and not is_pinned else None


def _install_part(name: str, components: list[str], cuda: str, moment: Moment) -> None:
    contents = moment.contents
    if fault := apt_pins.outside_repositories(name, "cuda", cuda, moment):
        moment.report(fault)
    if "nvcc" in components:
        contents.nvcc[f"{CUDA_HOME}-{cuda}"] = cuda
        # The link goes to the latest.
        contents.nvcc[CUDA_HOME] = cuda if contents.nvcc.get(CUDA_HOME, cuda) == cuda else None
    contents.add(*toolkit(tuple(each for each in components if each != "nvcc"), cuda, moment.line))


def _remove(pattern: str, moment: Moment) -> None:
    contents = moment.contents
    for name in list(contents.driver.packages):
        if fnmatchcase(name, pattern) or re.search("nvidia-(compute|driver)|cuda-drivers", pattern):
            del contents.driver.packages[name]
    if "compat" in pattern:
        contents.driver.removed.add(COMPAT)
    for name in [name for name in contents.apt.installed if fnmatchcase(name, pattern)]:
        contents.apt.installed.remove(name)
        contents.apt.held.discard(name)
        if member := Member.named(name):
            contents.libraries.pop((member.family, member.major or ""), None)


def _check_key(moment: Moment) -> None:
    contents, apt = moment.contents, moment.contents.apt
    repositories = sorted(name for name in apt.repositories if name.startswith("cuda/"))
    if apt.keys != {OLD_KEY} or not repositories or contents.is_in_doubt(Reach.ANYTHING):
        return
    script = " ".join([moment.run.instruction.text, *moment.run.instruction.heredocs])
    goes_on = re.search(r"update[^&;|\n]{0,300}(;|(?<!\\)\n\s*[a-z])", script) and not re.search(r"set -\w*e", script)
    if goes_on or moment.ran.command.may_fail:
        return
    # Every later update would fail alike.
    apt.keys.add(NEW_KEY)
    is_the_bases = "machine-learning/unknown" in apt.repositories
    said = "`apt-get update` fails with NO_PUBKEY A4B469963BF863CC, since NVIDIA changed its key in April 2022. "
    said += f"The base {contents.base.image} was built before that." if is_the_bases else f"{OLD_KEY} is the old one."
    system = repositories[0].replace("cuda/", "cuda/repos/").replace("unknown", "ubuntu1804")
    command = f"apt-key adv --fetch-keys {KEY_ADDRESS.format(system)}"
    edits = (Edit(moment.line, "", f"RUN {command}"),) if is_the_bases else ()
    moment.report(error("apt-key-rotated", moment.line, said, f"Before this step, run `{command}`.", edits))
