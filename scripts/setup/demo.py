"""`make demo`: resolve a short text."""

import spacy

TEXT = (
    "Mia lost her key on the way to work. She asked her brother Tom for help, and he searched the "
    "car. It was empty. Then the neighbours rang, because they had found the key in their garden."
)


def main() -> None:
    print(f"{TEXT}\n", flush=True)
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("latent_coref")
    doc = nlp(TEXT)
    for key, mentions in doc.spans.items():
        print(f"{key}: {list(mentions)}")
    print(f"\n{doc._.coref.resolve().text}")


if __name__ == "__main__":
    main()
