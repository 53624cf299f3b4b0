import pytest
from sudokus import UNIQUE, random_grid

from clew.problems import sudoku


@pytest.fixture
def play(cli, tab, tmp_path):
    def start(*arguments):
        cli("sudoku", "play", *arguments, "--no-open", "--out", "page.html")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab.locator(".cell")

    return start


def test_from_first_key_to_finish(play, tab):
    puzzle = sudoku.generate(blanks=20, seed=1)
    solution = str(sudoku.solve(puzzle).solution)
    cells, keys, message = play(puzzle), tab.keyboard, tab.locator("#message")
    blank, *others = [cell for cell, it in enumerate(puzzle.cells) if not it]

    wrong = str(next(it for it in puzzle.tolist()[blank // 9] if it))
    keys.press(wrong)
    assert "clash" in cells.nth(blank).get_attribute("class")
    assert tab.locator(".clash.given").count() >= 1
    keys.press("?")
    assert "is wrong" in message.inner_text()
    keys.press("Control+z")
    assert (cells.nth(blank).text_content(), tab.locator(".clash").count()) == ("", 0)

    keys.press("Shift+Digit3")
    tab.click("#pencil")
    tab.locator("#digits button").nth(6).click()
    keys.press("Space")
    assert cells.nth(blank).locator(".marks").text_content() == "37"

    tab.reload()
    assert cells.nth(blank).text_content() == "37"
    tab.click("#undo")
    assert cells.nth(blank).text_content() == "3"
    keys.press(solution[blank])

    cells.nth(next(cell for cell, it in enumerate(puzzle.cells) if it)).click()
    keys.press("Delete")
    assert message.inner_text() == "That digit is given."
    tab.click("#hint")
    assert "goes in row" in message.inner_text()

    cells.first.click()
    for cell in range(81):
        if cell in others:
            keys.press(solution[cell])
        keys.press("ArrowRight")
        if cell % 9 == 8:
            keys.press("ArrowDown")
    assert message.inner_text().startswith("Solved in")
    assert "".join(cells.all_text_contents()) == solution

    tab.emulate_media(media="print")
    assert (tab.is_visible("#board"), tab.is_visible("#panel")) == (True, False)


def test_hints_alone_finish_a_hard_puzzle(play, tab):
    puzzle = sudoku.generate(difficulty="guessing")
    cells = play(puzzle)
    for _ in range(puzzle.blanks):
        tab.keyboard.press("?")
    assert "".join(cells.all_text_contents()) == str(sudoku.solve(puzzle).solution)


def test_digits_of_two_figures(play, tab):
    rows = random_grid((3, 4), 0, 0.3).tolist()
    rows[0][0] = 0
    cells = play("\n".join(" ".join(map(str, it)) for it in rows))
    tab.keyboard.type("12")
    assert cells.first.text_content() == "12"
    tab.keyboard.press("Control+z")
    assert cells.first.text_content() == ""


def test_it_opens_the_page_and_refuses_an_unsolvable_puzzle(cli, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", opened.append)
    cli("sudoku", "play", "--out", "new.html")
    assert opened == [(tmp_path / "new.html").as_uri()]
    assert "r1c1 and r1c2" in cli("sudoku", "play", "22" + UNIQUE[2:], status=2).err
