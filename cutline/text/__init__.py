"""Every word that a user reads, in English and Simplified Chinese, and the way numbers are written."""

from cutline.text.catalogue import LANGUAGES, Language, Phrase, Translator, language_for, printable

__all__ = ["LANGUAGES", "Language", "Phrase", "Translator", "language_for", "printable"]
