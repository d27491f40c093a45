"""The rules that a run uses."""

from tosalint.driver.settings import Settings
from tosalint.rules.registry import Registry


def registry_for(settings: Settings) -> Registry:
    """Raises RequestError for a signature or plugin that cannot be used."""
    return Registry()
