"""Labels for matplotlib's own logarithmic axes."""

from matplotlib.axis import Axis
from matplotlib.ticker import NullLocator

from .scales import power


def name_powers(*axes: Axis) -> None:
    """Labels logarithmic axes in plain text.

    The default labels are mathtext, which figure_style turns off so that users' text is not parsed.
    """
    for axis in axes:
        axis.set_major_formatter(lambda value, _: power(value))
        axis.set_minor_locator(NullLocator())
