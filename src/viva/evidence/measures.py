"""Units of measurement, so that 5 ms is not taken for 5 s."""

import re

# Each symbol with the other ways to write it. Symbols keep their case, as mW is not MW.
_SPELLINGS = {
    "ns": "nanoseconds?",
    "µs": "μs|microseconds?",
    "ms": "msec|milliseconds?",
    "s": "secs?|seconds?",
    "min": "mins|minutes?",
    "h": "hrs?|hours?",
    "day": "days",
    "week": "weeks",
    "month": "months",
    "year": "yrs?|years",
    "nm": "nanomet(?:er|re)s?",
    "µm": "μm|microns?|micromet(?:er|re)s?",
    "mm": "millimet(?:er|re)s?",
    "cm": "centimet(?:er|re)s?",
    "m": "met(?:er|re)s?",
    "km": "kilomet(?:er|re)s?",
    "µg": "μg|mcg|micrograms?",
    "mg": "milligrams?",
    "g": "grams?",
    "kg": "kilograms?",
    "µL": "μ[lL]|µl|microlit(?:er|re)s?",
    "mL": "ml|millilit(?:er|re)s?",
    "L": "lit(?:er|re)s?",
    "Hz": "hz|hertz",
    "kHz": "KHz|kilohertz",
    "MHz": "megahertz",
    "GHz": "gigahertz",
    "KB": "kB|KiB|kilobytes?",
    "MB": "MiB|megabytes?",
    "GB": "GiB|gigabytes?",
    "TB": "TiB|terabytes?",
    "mW": "milliwatts?",
    "W": "watts?",
    "kW": "kilowatts?",
    "MW": "megawatts?",
    "mV": "millivolts?",
    "V": "volts?",
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
}
_MEASURE = re.compile(rf"[\s-]?(?:{'|'.join(f'({symbol}|{other})' for symbol, other in _SPELLINGS.items())})(?!\w)")


def measure_at(text: str, offset: int) -> str | None:
    """The symbol of the unit that is written at `offset`, just after a number."""
    match = _MEASURE.match(text, offset)
    return list(_SPELLINGS)[match.lastindex - 1] if match and match.lastindex else None
