"""The request to write a document in today's form."""

from tosalint.diagnostics.codes import Code
from tosalint.diagnostics.record import Diagnostic
from tosalint.driver.documents.old_forms import in_todays_form
from tosalint.driver.driver import Driver
from tosalint.rewrite.rewriter import Patch


def upgrade(driver: Driver) -> list[Diagnostic]:
    document = driver.document
    if document.is_old:
        errors = driver.errors()
    else:
        root = in_todays_form(document, driver.options, (), not document.faults())
        errors = [] if document.unwritable else driver.commit(Patch(root, {}))
    document.age, document.respells = None, True
    refusals = (found for found in document.unwritable if found.code == Code.CANNOT_UPGRADE)
    return [*document.diagnostics(refusals), *errors]
