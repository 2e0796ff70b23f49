"""Word and PDF files, written part by part so that a test can say what is in them."""

import zipfile
from pathlib import Path

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:a="{_SCHEMAS}/drawingml/2006/main" '
    f'xmlns:mc="{_SCHEMAS}/markup-compatibility/2006" xmlns:c="{_SCHEMAS}/drawingml/2006/chart" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if '<' in part else run(part) for part in parts)}</w:p>"


def write_docx(name, body, *parts, root="w:document"):
    """Each further part is its kind and its XML."""

    def relations(*pairs):
        kinds = f"{_SCHEMAS}/officeDocument/2006/relationships"
        each = (
            f'<Relationship Id="{to}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in pairs
        )
        space = f"{_SCHEMAS}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'

    default = '<Default Extension="xml" ContentType="application/xml"/>'
    types = f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{default}</Types>'
    files = {
        "[Content_Types].xml": types,
        "_rels/.rels": relations(("officeDocument", "main.xml")),
        "main.xml": f"<{root} {_NAMESPACES}><w:body>{body}</w:body></{root}>",
        "_rels/main.xml.rels": relations(
            *((kind, f"{n}.xml") for n, (kind, _) in enumerate(parts))
        ),
    }
    for number, (_, xml) in enumerate(parts):
        files[f"{number}.xml"] = f"<w:part {_NAMESPACES}>{xml}</w:part>"
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, xml in files.items():
            archive.writestr(file, xml)


def lines(*texts):
    return f"BT /F 10 Tf 12 TL 20 170 Td {' '.join(f'({text}) Tj T*' for text in texts)} ET "


def picture(width=200, height=200):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


# Its codes are the numbers of glyphs, and nothing says which letters those are.
NAMELESS_GLYPHS = "BT /G 10 Tf 20 170 Td <002A004800510057> Tj ET "
_FONTS = (
    "/F <</Type/Font /Subtype/Type1 /BaseFont/Helvetica /Encoding/WinAnsiEncoding>> "
    "/G <</Type/Font /Subtype/Type0 /BaseFont/X /Encoding/Identity-H /DescendantFonts "
    "[<</Type/Font /Subtype/CIDFontType2 /BaseFont/X /CIDToGIDMap/Identity>>]>>"
)


def write_pdf(name, *pages, more=(), first_page="", catalog="", trailer=""):
    """`more` are further objects, numbered from 3."""
    objects, kids = [f"<</Type/Catalog /Pages 2 0 R {catalog}>>", "", *more], []
    for content in pages:
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
        objects.append(
            f"<</Type/Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents {len(objects)} 0 R "
            f"/Resources <</Font <<{_FONTS}>>>> {'' if kids else first_page}>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages /Count {len(kids)} /Kids [{' '.join(kids)}]>>"
    file, index = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R {trailer}>>\nstartxref\n{len(file)}\n"
    Path(name).write_bytes(f"{file}{index}{end}%%EOF\n".encode("cp1252"))
