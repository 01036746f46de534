import csv
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs import JobError
from mcp_jobs.giftgenius.columns import employee_layout
from mcp_jobs.giftgenius.interests import split_phrases
from mcp_jobs.giftgenius.roster import EMPLOYEES, MAX_EMPLOYEES, read_roster
from mcp_jobs.giftgenius.table import as_csv

ANN = ("Ann Lee", "Sales", ["coffee", "tea"], 37.5)


def people(text):
    return [(e.name, e.department, split_phrases(e.interests), e.budget) for e in read_roster(text, 50).employees]


def failure(call, *arguments):
    with pytest.raises(JobError) as caught:
        call(*arguments)
    assert caught.value.hint
    return caught.value


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        'name,department,interests,budget\nAnn Lee,Sales,"coffee, tea",37.50\n',
        "\ufeffFull Name;Team;Hobbies;Gift budget (€)\r\nAnn Lee;Sales;coffee, tea;37,50\r\n;;;\r\n",
        "Staff list, December\r\rNAME \tDEPT\tINTERESTS\tBUDGET\r Ann\u00a0Lee \tSales\tCoffee; Tea.\t$37.5",
        "sep=;\nИмя;Отдел;Интересы;Бюджет, руб.\nAnn Lee;Sales;coffee, tea;37,5 ₽\n",
        "Фамилия;Имя;Подразделение;Хобби;Бюджет\nLee;Ann;Sales;coffee/tea;37,5\n",
        "Nome;Cognome;Reparto;Interessi;Budget\nAnn;Lee;Sales;coffee, tea;37,5\n",
        "Nome do funcionário;Setor;Interesses;Orçamento\nAnn Lee;Sales;coffee, tea;R$ 37,50\n",
        "Employee ID,Manager Name,first_name,last_name,Department Name,Hobby 1,Hobby 2,Budget Code,Budget\n"
        "7,Bo,Ann,Lee,Sales,coffee,tea,X1,37.5\n",
        'Timestamp,Your name,Team,What are your hobbies?,Conflict of interests,Budget\n1,Ann Lee,Sales,"coffee\ntea",'
        "golf,37.5",
        'budget, interests, department, name\n37.5, "coffee, tea", Sales, "Ann Lee" \n',
        "name,budget,department,interests\nAnn Lee,37.5,Sales,coffee,tea\n",
        "```\n| Name | Department | Interests | Budget |\n|---|---|---|---|\n| Ann Lee | Sales | coffee, tea | 37.5 |"
        "\n```",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert people(text) == [ANN]


@pytest.mark.parametrize(
    "header",
    [
        "What is your Full name?;Which department do you work in?;What are your hobbies?;What is your budget?",
        "1. What's your name? *;2) Which team are you on?;3. What do you do in your free time?;4. Gift budget",
        "Q1: Please enter your full name;Q2: Your department;Q3: What do you like?;Q4: How much should we spend?",
        "Your name, please;What team do you belong to?;What are you interested in?;Budget",
        "What is your first and last name?;Department:;What do you enjoy doing outside of work?;Budget",
        "Who are you?;Select your department;Tell us about your likes and dislikes;Budget",
        "Как вас зовут?;В каком отделе вы работаете?;Чем вы увлекаетесь?;Бюджет",
        "Come ti chiami?;In quale reparto lavori?;Cosa fai nel tempo libero?;Budget",
        "Qual é o seu nome completo?;Qual é o seu setor?;O que você faz no tempo livre?;Orçamento",
    ],
)
def test_a_surveys_question_is_a_header(header):
    others = "What is your manager's name?;What is your pet's name?;Which hobbies do you dislike?"
    text = f"{others};{header}\nBo;Rex;golf;Ann Lee;Sales;coffee, tea;37,50\n"
    assert people(text) == [ANN]
    assert read_roster(text, 50).employees[0].dislikes == "golf"


@pytest.mark.parametrize(
    "header",
    [
        "Unwanted",
        "Exclusions",
        "Hates",
        "Things you hate",
        "Do not buy",
        "Restrictions",
        "Hobbies you gave up",
        "No-gos",
    ],
)
@pytest.mark.parametrize("interests", ["Things you like", "Wish list", "Interests and allergies"])
def test_a_header_is_read_as_an_answer_is(interests, header):
    roster = read_roster(f"No.,Name,Partner's hobbies,{interests},{header}\n1,Ann,golf,tea,socks,mugs", 50)
    assert [(e.interests, e.dislikes) for e in roster.employees] == [("tea", "socks,mugs")]
    assert roster.columns.used == {"name": ["Name"], "interests": [interests], "dislikes": [header]}
    assert roster.columns.ignored == ["No.", "Partner's hobbies"]


def test_a_yes_turns_down_what_its_header_names():
    roster = read_roster("Name,Interests,Allergic to nuts?\nAnn,tea,Yes\nBo,tea,No", 50)
    assert [employee.dislikes for employee in roster.employees] == ["Allergic to nuts?", "No"]


def test_a_named_column_replaces_the_one_found_but_dislikes_add_up():
    layout = employee_layout("discord nick name", "Description", "Misc")
    rows = [["Name", "Discord Nick Name", "Hobbies", "Description", "Allergies", "Misc"], [*"abcdef"]]
    [ann] = read_roster(as_csv(workbook(Notes=[["x"]] * 3, Staff=rows), layout), 50, layout).employees
    assert (ann.name, ann.interests, ann.dislikes) == ("b", "d", "e\nf")


def test_a_named_column_that_is_missing_or_named_twice_is_an_error():
    error = failure(read_roster, "Name,Interests\nAnn,tea", 50, employee_layout(dislikes="Misc"))
    assert error.message == 'The file has no column "Misc". Row 1 has "Name", "Interests".'
    assert failure(employee_layout, "", "Misc", "misc").code == "invalid_arguments"


def test_missing_cells_take_their_defaults():
    assert people("name,interests,budget\nAnn\nBo,tea,n/a\n") == [("Ann", "", [], 50), ("Bo", "", ["tea"], 50)]


def test_unusable_rows_are_skipped_under_their_spreadsheet_number():
    roster = read_roster(
        'Title\nname,interests,budget\nAnn,"tea\ncoffee",20\n\n,golf,20\nBo,tea,"1,200"\nCy,tea,lots\nDi,tea,50,00\n'
        "name,interests,budget\nTotal,,90\n",
        50,
    )
    assert [employee.name for employee in roster.employees] == ["Ann"]
    causes = {5: "name is missing", 6: "1200 or 1.2", 7: '"lots"', 8: "more cells", 9: "header", 10: '"Total"'}
    assert [skipped.row for skipped in roster.skipped] == list(causes)
    assert all(causes[skipped.row] in skipped.reason for skipped in roster.skipped)


def test_a_department_has_one_spelling():
    text = "name,interests,dept\nA,,SALES\nB,,Sales\nC,,Sales\nD,,IT"
    assert [person[1] for person in people(text)] == ["Sales", "Sales", "Sales", "IT"]


def test_a_name_keeps_its_accents_and_loses_terminal_codes():
    assert people("name,interests\n\x1b[31mZoe\u0308\x1b[0m\x00 Ли,tea")[0][0] == "Zoë Ли"


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        (" \n", "empty_file", "empty"),
        ("name,interests\n,\n", "empty_file", "no rows"),
        ("Report\nname;email\nAnn;a@example.com", "missing_column", 'no interests column. Row 2 has "name", "email"'),
        ("Ann,coffee\nBo,tea", "missing_column", "no name column and no interests column"),
        ("name,interests\n,tea", "no_employees", "Row 2: The name is missing"),
        ("name,interests,Budget 2025,Budget 2026\nA,tea,1,2", "ambiguous_columns", '"Budget 2025" and "Budget 2026"'),
        ('name,interests\nAnn,"tea\nBo,golf\n', "unreadable_file", "Line 2"),
        ('name,interests\nAnn,"tea\nBo,"golf, chess"\nCy,tea', "unreadable_file", "Line 2"),
        pytest.param("name,interests\nAnn," + "x" * 200_000, "unreadable_file", "Line 2", id="huge cell"),
        pytest.param("name,interests\n" + "A,b\n" * (MAX_EMPLOYEES + 1), "file_too_large", "50,000", id="many rows"),
        pytest.param("name,interests" + "," * 9000 + "\nA" * 9000, "file_too_large", "cells", id="many cells"),
    ],
)
def test_an_unusable_file_fails_with_its_cause(text, code, cause):
    error = failure(read_roster, text, 50)
    assert error.code == code
    assert cause in error.message


@given(st.lists(st.lists(st.text('aя1,;"\n #', max_size=5), min_size=1, max_size=5), max_size=8), st.sampled_from(",;"))
def test_no_row_vanishes(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["name", "interests", "budget"], ["Ann", "tea", ""], *rows])
    roster = read_roster(text.getvalue(), 50)
    assert len(roster.employees) + len(roster.skipped) == 1 + sum(bool("".join(row).strip()) for row in rows)


def test_a_workbook_is_read_from_its_one_visible_sheet_of_employees():
    header = ["Name", "Department", "Interests", "Budget"]
    data = workbook(
        Notes=[["Read me"]],
        Old=[header, ["Gone", "", "", 1]],
        Staff=[["Staff"], [], header, ["Ann Lee", "Sales", "coffee, tea", 37.5, None, "a note"], ["Bo", 7, "", 33.333]],
        hidden=["Old"],
    )
    assert people(as_csv(data, EMPLOYEES)) == [ANN, ("Bo", "7", [], 33.33)]


def test_two_sheets_of_employees_are_not_chosen_between():
    rows = [["Name", "Interests"], ["Ann", "tea"]]
    assert '"Rome" and "Lisbon"' in failure(as_csv, workbook(Rome=rows, Lisbon=rows), EMPLOYEES).message


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_001))
    assert failure(as_csv, data.getvalue(), EMPLOYEES).code == "file_too_large"


@pytest.mark.parametrize("data", ["Имя;Интересы".encode("cp1251"), "name".encode("utf-16"), b"PK\x03\x04 cut short"])
def test_other_bytes_are_refused_with_the_way_to_save_them(data):
    assert "CSV UTF-8" in failure(as_csv, data, EMPLOYEES).hint
