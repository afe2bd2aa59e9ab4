"""A tagger that finds the names of people."""

from normas.language_models.local.loading import load_model, load_tokenizer

NAME_MODEL = "dslim/bert-base-NER"


class NameTagger:
    """A long story is read in overlapping parts."""

    def __init__(self) -> None:
        model = load_model("AutoModelForTokenClassification", NAME_MODEL)
        from transformers import pipeline

        self._tag = pipeline(
            "token-classification",
            model=model,
            tokenizer=load_tokenizer(NAME_MODEL),
            aggregation_strategy="first",
            stride=64,
            device=model.device,
        )

    def find(self, story: str) -> list[tuple[int, int]]:
        """Where each name starts and ends."""
        return [(e["start"], e["end"]) for e in self._tag(story) if e["entity_group"] == "PER"]
