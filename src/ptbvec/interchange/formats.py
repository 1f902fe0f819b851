"""The names of the formats, and the options of `export` and `import`."""

from ptbvec.options import LOCAL_RESOURCES, READING, Option

VECTOR_FORMATS = ("word2vec", "word2vec-binary", "glove", "tsv", "parquet", "projector")
MATRIX_FORMATS = ("tsv", "mtx")
BINARY_FORMATS = ("word2vec-binary", "parquet")
EXPORT_FORMATS = tuple(dict.fromkeys(VECTOR_FORMATS + MATRIX_FORMATS))
IMPORT_FORMATS = ("word2vec", "word2vec-binary", "glove", "fasttext")

TO = Option("to", str, "The format to write.  [required]", choices=EXPORT_FORMATS)
FROM = Option("from", str, "The file's format; by default, told from its first lines.", choices=IMPORT_FORMATS)
THREADS = tuple(option for option in LOCAL_RESOURCES if option.name == "threads")
DECODING = tuple(option for option in READING if option.name in ("encoding", "encoding_errors"))
