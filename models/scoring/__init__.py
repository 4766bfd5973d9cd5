"""What can be measured in a text: sentiment, meaning, keywords, language, length and variety.

Each function takes a sequence of texts and gives one result a text, in order. Whatever needs a model is
cached by text and model revision, and the model is loaded only for texts that the cache lacks.
"""

# The scoring models of Mora-Reyes et al. (2025), and those that check them across languages.
SENTIMENT_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_SENTIMENT_MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
