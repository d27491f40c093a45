"""From a driver to a program that can run. This loads NumPy."""

from tosalint.analysis.entry import entry_function
from tosalint.diagnostics.errors import raise_for_errors
from tosalint.driver.driver import Driver
from tosalint.evaluate.inputs import Inputs
from tosalint.evaluate.program import Program


def program_of(driver: Driver, inputs: Inputs) -> Program:
    """For the entry function. Raises DiagnosticError if the model has an error, or RequestError."""

    def made() -> Program:
        function = entry_function(driver.document.root, driver.settings.function)
        return Program(driver.result, function, inputs)

    raise_for_errors(driver.errors())
    program = made()
    # An old window rounds down, and can be written in today's form only once its size is known.
    if driver.document.is_old and program.analysis.errors and program.inputs.shapes:
        driver.settings = driver.settings._replace(input_shapes=program.inputs.shapes)
        raise_for_errors(driver.assume_input_shapes())
        return made()
    return program
