"""Sets the neighbours in a vectors file beside those that the textbook publishes.

Usage: python scripts/beside_published.py vectors.npz
"""

import sys

import ptbvec

PUBLISHED = {
    "you": {"i": 0.700318, "we": 0.636719, "anybody": 0.565764, "do": 0.563567, "'ll": 0.512780},
    "year": {"month": 0.696164, "quarter": 0.688494, "earlier": 0.666332, "last": 0.628136, "next": 0.617576},
    "car": {"luxury": 0.672883, "auto": 0.645211, "vehicle": 0.609772, "cars": 0.603283, "corsica": 0.569837},
    "toyota": {"motor": 0.758566, "nissan": 0.714803, "motors": 0.692616, "lexus": 0.658330, "honda": 0.635028},
}
TOLERANCE = 0.0002


def main(path: str) -> None:
    vectors, agreeing = ptbvec.load(path), 0
    print(f"{'query':8}{'published':24}ours")
    for query, published in PUBLISHED.items():
        for (theirs, their_cosine), (ours, cosine) in zip(published.items(), vectors.neighbours(query), strict=True):
            agrees = ours == theirs and abs(cosine - their_cosine) <= TOLERANCE
            agreeing += agrees
            print(f"{query:8}{theirs:12}{their_cosine:<12.6f}{ours:14}{cosine:.6f}{'' if agrees else '  differs'}")
    print(f"{agreeing} of 20 are in the published place, with a cosine within {TOLERANCE}")


if __name__ == "__main__":
    main(*sys.argv[1:])
