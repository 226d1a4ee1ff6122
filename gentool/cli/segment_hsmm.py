from gentool.cli.groups import Stream, on_device
from gentool.cli.options import TemplateModel


@on_device
def segment_hsmm(stream: Stream, model: TemplateModel = None) -> None:
    """Cut each reference into phrases, with their states and fields.

    \b
    Example:
      gentool preprocess --from e2e devset.csv | gentool segment-hsmm
    """
    from gentool.commands.segment_hsmm import segment_hsmm

    stream.write(segment_hsmm(stream.read(), model=model, on_error=stream.on_error))
