"""Prints pictures whose unit is the millimetre as the pages of a PDF."""

import io
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from slaptarget.messages import Words
from slaptarget.picture import XY, Pen, Picture

BLACK = "#000000"
THIN = Pen(BLACK, 0.2)
RULER_MM = 100


def pdf_of(title: str, pages: Iterable[Picture]) -> bytes:
    pdf = io.BytesIO()
    canvas = Canvas(pdf, invariant=True)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    for page in pages:
        canvas.setPageSize((page.width * mm, page.height * mm))
        canvas.transform(mm, 0, 0, -mm, 0, page.height * mm)
        _paint(canvas, page.root)
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def draw_ruler(page: Picture, start: XY, words: Words, degrees: float = 0) -> None:
    """It shows whether the printer kept the scale."""
    with page.placed(start, degrees):
        page.line((0, 0), (RULER_MM, 0), pen=THIN)
        for x in range(RULER_MM + 1):
            page.line((x, 0), (x, -4 if x % 10 == 0 else -3 if x % 5 == 0 else -1.5), pen=THIN)
            if x % 10 == 0:
                page.text((x, -6), str(x), 2.8, "middle")
        page.text((RULER_MM / 2, 2.3), words.say("template.ruler", mm=RULER_MM), 2.8, "middle")


def _paint(canvas: Canvas, element: Element) -> None:
    canvas.saveState()
    if element.tag == "svg":
        frame = canvas.beginPath()
        frame.rect(*_numbers(element, "viewBox"))
        canvas.clipPath(frame, stroke=0)
    elif element.tag == "g":
        x, y, degrees, scale = _numbers(element, "transform")
        canvas.translate(x, y)
        canvas.rotate(degrees)
        canvas.scale(scale, scale)
    elif element.tag == "text":
        _paint_text(canvas, element)
    else:
        _paint_shape(canvas, element)
    for child in element:
        _paint(canvas, child)
    canvas.restoreState()


def _paint_text(canvas: Canvas, element: Element) -> None:
    x, y, size = _numbers(element, "x", "y", "font-size")
    canvas.transform(1, 0, 0, -1, x, y)
    canvas.setFont("Helvetica-Bold" if element.get("font-weight") else "Helvetica", size)
    canvas.setFillColor(element.attrib["fill"])
    share = {"start": 0, "middle": 0.5, "end": 1}[element.attrib["text-anchor"]]
    text = element.text or ""
    canvas.drawString(-share * canvas.stringWidth(text), 0, text)


def _paint_shape(canvas: Canvas, element: Element) -> None:
    path = canvas.beginPath()
    if element.tag == "rect":
        x, y, width, height, radius = _numbers(element, "x", "y", "width", "height", "rx")
        path.roundRect(x, y, width, height, radius)
    elif element.tag == "circle":
        path.circle(*_numbers(element, "cx", "cy", "r"))
    else:
        x, y, *others = _numbers(element, "points")
        path.moveTo(x, y)
        for x, y in zip(others[::2], others[1::2], strict=True):
            path.lineTo(x, y)
        if element.tag == "polygon":
            path.close()
    fill, stroke = element.attrib["fill"], element.get("stroke")
    if fill != "none":
        canvas.setFillColor(fill, alpha=float(element.get("fill-opacity", 1)))
    if stroke:
        canvas.setStrokeColor(stroke)
        canvas.setLineWidth(float(element.get("stroke-width", 1)))
        canvas.setDash([float(each) for each in element.get("stroke-dasharray", "").split()])
        canvas.setLineCap(1 if element.get("stroke-linecap") else 0)
        canvas.setLineJoin(1 if element.get("stroke-linejoin") else 0)
    canvas.drawPath(path, stroke=bool(stroke), fill=fill != "none")


def _numbers(element: Element, *attributes: str) -> list[float]:
    spelled = " ".join(element.get(name, "0") for name in attributes)
    return [float(each) for each in re.findall(r"-?[\d.]+", spelled)]
