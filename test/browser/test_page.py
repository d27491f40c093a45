"""The page of `tosalint view`, in a real browser."""

import re

import pytest
from picture import ODD_HEIGHT, UNET, chromium, drawn
from playwright.sync_api import expect

from support import function, pool, tensor

ONE = "tensor<1xf32>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    """No page may log an error, open a dialog or ask for anything but itself."""
    context, mishaps = browser.new_context(viewport={"width": 1200, "height": 700}), []

    def opened(model, *flags):
        if isinstance(model, str):
            (tmp_path / "model.mlir").write_text(model)
            model = tmp_path / "model.mlir"
        page, address = context.new_page(), drawn(tmp_path, model, *flags)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: mishaps.append(str(what)))
        page.on("request", lambda request: request.url == address or mishaps.append(request.url))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert mishaps == []


def titles(page, selector):
    return [box.text_content().split()[0] for box in page.locator(selector).all()]


def view_box(page):
    return [float(number) for number in page.get_attribute("svg", "viewBox").split()]


def two_faults_far_apart():
    odd = tensor([1, 7, 8, 1])
    chain = [f"%v{n + 1} = tosa.abs %v{n} : ({odd}) -> {odd}" for n in range(40)]
    types = (odd, "tensor<*xf32>")
    return function(
        f"%v0: {odd}", pool("%v0", "%a", types=types), *chain, pool("%v40", "%b", types=types)
    )


def test_a_diagnostic_shows_its_whole_message_and_lights_its_path(show):
    page = show(UNET, ODD_HEIGHT)
    details = page.locator("#details")
    expect(details).to_contain_text("is not divisible by stride 2 [stride-remainder]")
    expect(details).to_contain_text("span = IH")
    expect(details).to_contain_text("help: ")
    assert titles(page, ".node.lit") == ["max_pool2d", "conv2d", "max_pool2d"]
    assert sorted(titles(page, ".edge.lit")) == ["1x31x32x16xf32", "1x31x32x8xf32"]
    details.get_by_role("button", name="line 8").click()
    expect(details).to_contain_text("tosa.max_pool2d on line 8")
    assert page.locator(".node.lit").count() == 3


def test_a_path_leads_through_calls(show):
    image, fixed = tensor([1, None, None, 1]), tensor([1, 6, 8, 1])
    calls = [f"%{r} = call @half(%{a}) : ({image}) -> {image}" for r, a in ("ba", "cb")]
    text = function(f"%x: {image}", pool("%x", "%y"), returns=f"%y : {image}", name="half")
    text += function(f"%x: {fixed}", f"%a = tensor.cast %x : {fixed} to {image}", *calls)
    page = show(text.replace("@half(%x", "private @half(%x"), "--input-shape=0=1x6x8x1")
    lit = ["%x", "func.call", "func.call", "func.return", "max_pool2d", "max_pool2d"]
    assert sorted(titles(page, ".node.lit")) == lit


def test_choosing_a_diagnostic_goes_to_its_op(show):
    page = show(two_faults_far_apart())
    last = page.locator(".node", has_text="line 43: stride-remainder")
    expect(last).not_to_be_in_viewport()
    page.locator("#faults button").last.click()
    expect(last).to_be_in_viewport(ratio=1)
    assert page.locator(".node.lit").count() == 42
    page.keyboard.press("n")
    expect(page.locator(".node.chosen")).to_contain_text("line 2: stride-remainder")
    expect(page.locator(".node.chosen")).to_be_in_viewport(ratio=1)


def test_an_op_shows_its_attributes_costs_and_origin(show):
    place = 'loc("stem"(callsite("torch/nn/modules/pooling.py":224:0 at "src/net.py":21:0)))'
    page = show(function(f"%x: {tensor([1, None, None, 1])}", f"{pool('%x', '%y')} {place}"))
    page.locator(".node", has_text="max_pool2d").click()
    for text in ("array<i64: 2, 2>", "height*width", "from 'stem' in net.py:21", "src/net.py:21"):
        expect(page.locator("#details")).to_contain_text(text)


def test_search(show):
    page = show(UNET)
    page.keyboard.press("/")
    page.keyboard.type("max_pool")
    expect(page.locator("#matches")).to_have_text("1 of 2")
    page.keyboard.press("Enter")
    expect(page.locator("#details h2")).to_have_text("tosa.max_pool2d on line 13")
    for query, count in (("%skip2", "1 of 1"), ("line 11", "1 of 1"), ("(*", "no match")):
        page.fill("#search", query)
        expect(page.locator("#matches")).to_have_text(count)
    expect(page.locator("#details h2")).to_have_text("tosa.conv2d on line 11")
    page.keyboard.press("Escape")
    expect(page.locator("#canvas")).to_be_focused()
    assert page.locator(".searched").count() == 0


def test_arrow_keys_follow_the_graph(show):
    page = show(UNET, "--line=8")
    for key, heading in (("ArrowDown", "line 11"), ("ArrowUp", "line 8"), ("ArrowUp", "line 6")):
        page.keyboard.press(key)
        expect(page.locator("#details h2")).to_contain_text(heading)
    page.keyboard.press("Escape")
    expect(page.locator("#details")).to_contain_text("128*batch*height*width")


def test_pan_and_zoom(show):
    page = show(two_faults_far_apart())
    chosen = page.locator(".node.chosen")
    before = chosen.bounding_box()
    page.mouse.move(30, 500)
    page.mouse.down()
    page.mouse.move(30, 400, steps=4)
    page.mouse.up()
    assert chosen.bounding_box()["y"] == pytest.approx(before["y"] - 100, abs=1)
    page.keyboard.press("Shift+ArrowDown")
    assert chosen.bounding_box()["y"] == pytest.approx(before["y"] - 220, abs=1)
    width = view_box(page)[2]
    page.keyboard.press("+")
    assert view_box(page)[2] == pytest.approx(width / 1.25)
    page.keyboard.down("Control")
    page.mouse.wheel(0, 100)
    page.wait_for_function(f"() => document.querySelector('svg').viewBox.baseVal.width > {width}")
    page.keyboard.up("Control")
    page.click("#fit")
    for end in (page.locator(".node").first, page.locator(".node.error").last):
        expect(end).to_be_in_viewport(ratio=1)


def test_shading(show):
    page = show(UNET, "--input-shape=0=1x64x64x3")

    def fills(name):
        outlines = page.locator(".node", has_text=re.compile(rf"^\s*{name}\b")).locator("path")
        return outlines.evaluate_all("all => all.map(path => getComputedStyle(path).fill)")

    page.select_option("#shade", "macs")
    expect(page.locator("#legend")).to_have_text("0 to 1,179,648 multiply-accumulates")
    first, second, last = fills("conv2d")
    assert first != second == last
    assert len(set(fills("max_pool2d"))) == 1
    page.select_option("#shade", "bytes")
    assert len(set(fills("max_pool2d"))) == 2


def test_light_and_dark(show):
    page = show(UNET)
    body, label = page.locator("body"), page.locator(".node text").first
    for switch, back, ink in (
        (lambda: None, "rgb(255, 255, 255)", "rgb(31, 35, 40)"),
        (lambda: page.emulate_media(color_scheme="dark"), "rgb(13, 17, 23)", "rgb(230, 237, 243)"),
        (lambda: page.click("#theme"), "rgb(255, 255, 255)", "rgb(31, 35, 40)"),
    ):
        switch()
        expect(body).to_have_css("background-color", back)
        expect(label).to_have_css("fill", ink)


def test_text_from_the_file_stays_text(show):
    markup = "</script><img src=x onerror=alert(1)>&amp;$svg<!--"
    line = f'%y = tosa.abs %x {{note = "{markup}"}} : ({ONE}) -> tensor<2xf32> loc("{markup}")'
    page = show(function(f"%x: {ONE}", line, name=f'"{markup}"'))
    expect(page.locator(".cluster text")).to_have_text(f"@{markup}")
    expect(page.locator("#details article").first).to_contain_text(f"made from '{markup}'")
    expect(page.locator("#details dd", has_text=f'"{markup}"')).to_have_count(1)
    assert page.locator("img").count() == 0


def test_a_diagnostic_outside_the_picture_says_how_to_see_it(show):
    chain = [f"%v{n + 1} = tosa.abs %v{n} : ({ONE}) -> {ONE}" for n in range(200)]
    wrong = f"%y = tosa.abs %v200 : ({ONE}) -> tensor<2xf32>"
    page = show(function(f"%v0: {ONE}", *chain, wrong), "--line=50")
    expect(page.locator("#extent")).to_contain_text("60 of 203 nodes are drawn, around line 50")
    page.locator("#faults button").click()
    expect(page.locator("#details")).to_contain_text("use --line=202")


def test_an_empty_module(show):
    page = show("")
    for key in ("ArrowDown", "n", "0"):
        page.keyboard.press(key)
    expect(page.locator("#faults-title")).to_have_text("No diagnostics")
