"""Sphinx's settings for the book."""

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

project = html_title = "Unsupervised learning"
extensions = ["myst_nb", "sphinx.ext.autodoc"]
default_role = "code"

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
myst_update_mathjax = False

add_module_names = False
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
python_use_unqualified_type_names = True
maximum_signature_line_length = 90

html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "footer_content_items": []}
html_context = {"default_mode": "light"}
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["book.css"]
# Browsers draw MathML themselves, so the book needs no script from the network.
html_math_renderer = "mathml"


def write_mathml(page: HTML5Translator, node: nodes.Element) -> None:
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    page.body.append(convert(node.astext().strip(), display=display))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
