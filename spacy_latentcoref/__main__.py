from spacy_latentcoref.cli import main

if __name__ == "__main__":
    main()
