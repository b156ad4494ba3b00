"""The folder of installed skills. It is the only record of them, so it can be edited by hand."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tonttu.kernel.errors import InvalidCall
from tonttu.kernel.names import did_you_mean

from .bundle import MAX_BYTES, Bundle
from .skill import MAIN, MAX_MAIN_BYTES, BadSkill, Skill

FOLDER = "skills"


class Shelf:
    """Its methods wait for the disk."""

    def __init__(self, config_dir: Path) -> None:
        self.folder = config_dir / FOLDER
        self._known: dict[str, tuple[bytes, Skill]] = {}

    def names(self) -> list[str]:
        with _explained("read the skills"):
            found = self.folder.iterdir() if self.folder.is_dir() else ()
            return sorted(one.name for one in found if one.is_dir() and one.name[0] != ".")

    def survey(self) -> tuple[list[Skill], dict[str, str]]:
        """The skills that can be used, and what is wrong with each of the others."""
        skills, faults = [], {}
        for name in self.names():
            try:
                skills.append(self._skill(name))
            except BadSkill as error:
                faults[name] = error.message
        return skills, faults

    def skill(self, name: str) -> Skill:
        return self._skill(self._installed(name))

    def files(self, name: str) -> list[str]:
        folder = self.folder / self._installed(name)
        found = (str(one.relative_to(folder)) for one in folder.rglob("*") if one.is_file())
        return sorted(one for one in found if one != MAIN and one.isprintable() and one[0] != ".")

    def text(self, name: str, file: str) -> str:
        try:
            return self._bytes(self._installed(name), file, MAX_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise BadSkill(f"{file} is not UTF-8 text.") from None

    def install(self, bundle: Bundle, replace: bool) -> Path:
        """It is written aside and then moved, so nobody reads half a skill."""
        target = self.folder / bundle.skill.name
        with _explained(f"write to {self.folder}"):
            if target.exists() and not replace:
                raise BadSkill(f"{target.name} is installed already.", "Replace it, or remove it.")
            self.folder.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=self.folder) as scratch:
                new, old = Path(scratch, "new"), Path(scratch, "old")
                for name, file in bundle.files.items():
                    (new / name).parent.mkdir(parents=True, exist_ok=True)
                    (new / name).write_bytes(file.content)
                    (new / name).chmod(0o755 if file.executable else 0o644)
                if target.exists():
                    target.rename(old)
                new.rename(target)
        return target

    def remove(self, name: str) -> None:
        """Of a link to a folder elsewhere, only the link."""
        folder = self.folder / self._installed(name)
        with (
            _explained(f"remove {name}"),
            tempfile.TemporaryDirectory(prefix=".", dir=self.folder) as scratch,
        ):
            folder.rename(Path(scratch, "old"))

    def _installed(self, name: str) -> str:
        if name not in (names := self.names()):
            raise InvalidCall(f"There is no skill {name[:80]}.{did_you_mean(name, names)}")
        return name

    def _skill(self, name: str) -> Skill:
        content = self._bytes(name, MAIN, MAX_MAIN_BYTES + 1)
        known, skill = self._known.get(name, (None, None))
        if skill is None or known != content:
            skill = Skill.read(content)
            self._known[name] = content, skill
        if skill.name != name:
            raise BadSkill(f"Its folder must have the skill's name, {skill.name}.")
        return skill

    def _bytes(self, name: str, file: str, most: int) -> bytes:
        with _explained(f"read {file[:200]}"):
            folder = (self.folder / name).resolve()
            path = (folder / file).resolve()
            if not path.is_relative_to(folder) or not path.is_file():
                raise BadSkill(f"{name} has no file {file[:200]}.")
            with path.open("rb") as opened:
                return opened.read(most)


@contextmanager
def _explained(deed: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, RuntimeError) as error:  # the last for a loop of links
        raise BadSkill(f"Cannot {deed}: {getattr(error, 'strerror', error)}.") from None
