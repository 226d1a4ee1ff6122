from gentool.cli.groups import Input, Training, on_device


@on_device
def facts(source: Input, training: Training) -> None:
    """Learn to read facts out of texts, for eval-extractive.

    \b
    Example:
      gentool preprocess --from rotowire train.json | gentool train facts --out reader
    """
    from gentool.commands.train_facts import train_facts

    training.run(train_facts, source)
