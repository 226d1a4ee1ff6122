from gentool.cli.options import (
    Fields,
    Files,
    MaxErrors,
    OnErrorOption,
    TemplateModel,
    error_policy,
    read_input,
)
from gentool.records import write_records


def segment_hsmm(
    files: Files = None,
    model: TemplateModel = None,
    fields: Fields = None,
    on_error: OnErrorOption = "stop",
    max_errors: MaxErrors = None,
) -> None:
    """Cut each reference into phrases, with their states and fields.

    \b
    Example:
      gentool preprocess --from e2e devset.csv | gentool segment-hsmm
    """
    from gentool.commands.segment_hsmm import segment_hsmm

    policy = error_policy(on_error, max_errors)
    write_records(segment_hsmm(read_input(files, fields), model=model, on_error=policy))
