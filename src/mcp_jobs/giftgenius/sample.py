"""Made-up employees for the demo, who write about themselves as untidily as real ones."""

import csv
import io
import random

_FIRST_NAMES = "Ada Amir Beatriz Chen Dmitri Elena Farah Giulia Hugo Inês João Kofi Lucia Mei Noor Olga Priya Tomás"
_LAST_NAMES = "Almeida Bianchi Costa Diallo Evans Ferraro Gupta Haddad Ivanov Jensen Kim López Moreau Novak Okafor Sato"
_DEPARTMENTS = "Engineering,Sales,Support,Marketing,Finance,Design,Operations,People,Legal,Research"
_INTERESTS = (
    "coffee,espresso,green tea,Trail running,marathons,yoga,hiking,bouldering,mountain biking,swimming,skiing,chess,"
    "board games,video games,sci-fi,crime novels,jazz,guitar,karaoke,photography,watercolours,pottery,knitting,DIY,"
    "houseplants,dogs,cats,travel,history,stargazing,sourdough,BBQ,red wine,craft beer,football,tennis,golf,fishing,"
    "salsa dancing,jigsaws,gadgets,Formula 1,movies,anime,no alcohol,volunteering,cofee,gardning,photgraphy,cookng,"
    "кофе,шахматы,горные лыжи,путешествия,cucina,calcio,giochi da tavolo,viaggi,futebol,violão,churrasco,leitura"
)
_SENTENCES = ["Hiking. Dogs scare me.", "Wine. Never again.", "jazz, sin alcohol"]
_BUDGETS = ["", "", "", "", "", "", "25", "30", "$40", "75", "100.00", "150"]


def sample_employees(count: int) -> str:
    """A CSV file of `count` employees, the same on every call."""
    chance = random.Random(0)
    first_names, last_names = _FIRST_NAMES.split(), _LAST_NAMES.split()
    departments, interests = _DEPARTMENTS.split(","), _INTERESTS.split(",")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Name", "Department", "Interests", "Budget"])
    for number in range(count):
        name = f"{chance.choice(first_names)} {chance.choice(last_names)}"
        likes = ", ".join(chance.sample(interests, chance.randint(1, 4)))
        if number % 100 == 4:
            likes = _SENTENCES[number // 100 % len(_SENTENCES)]
        writer.writerow([name, chance.choice(departments), likes, chance.choice(_BUDGETS)])
    return text.getvalue()
