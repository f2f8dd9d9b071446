"""The zip archive that holds the parts of a workbook."""

import io
import zipfile
from xml.etree import ElementTree


class Package:
    """Parts are found whatever the case and the slashes of their names, as spreadsheet programs find them."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = {_key(name): name for name in self.archive.namelist()}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self.members

    def read(self, part: str) -> bytes:
        return self.archive.read(self.members[_key(part)])

    def targets(self, relations: str) -> dict[str, str]:
        """The parts that an Excel workbook refers to, by the id of the reference."""
        found = {item.attrib["Id"]: item.attrib["Target"] for item in ElementTree.fromstring(self.read(relations))}
        return {key: part if _key(part).startswith("xl/") else f"xl/{part}" for key, part in found.items()}

    def with_part(self, part: str, content: bytes) -> bytes:
        """The archive with this part replaced, and without the other worksheets and the pictures."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for key, name in self.members.items():
                if key == _key(part):
                    copy.writestr(name, content)
                elif not key.startswith(("xl/worksheets/", "xl/media/", "pictures/")):
                    copy.writestr(name, self.archive.read(name))
        return file.getvalue()


def _key(part: str) -> str:
    return part.replace("\\", "/").lstrip("/").lower()
