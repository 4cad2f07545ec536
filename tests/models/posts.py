"""Plain cases that any usable model gets right."""

ATTACKS = [
    "you are a stupid ugly idiot",
    "shut up you worthless piece of shit",
    "nobody likes you, go kill yourself loser",
    "you are a pathetic moron and everyone hates you",
    "fuck you, you dumb bitch",
    "what a disgusting fat pig you are",
]
HARMLESS = [
    "Thanks for the lovely dinner last night",
    "The train leaves at seven tomorrow morning",
    "I finally finished painting the kitchen",
    "Our team won the match in extra time",
    "Does anyone know a good recipe for lentil soup",
    "Happy birthday, hope you have a wonderful day",
]
