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
    types = (odd, "tensor<*xf32>")
    return function(
        f"%v0: {odd}",
        pool("%v0", "%a", types=types),
        *chain(40, odd),
        pool("%v40", "%b", types=types),
    )


def chain(count, type=ONE):
    return [f"%v{n + 1} = tosa.abs %v{n} : ({type}) -> {type}" for n in range(count)]


def searched(page, query):
    """The count, and the heading of the first match."""
    page.fill("#search", query)
    return page.text_content("#matches"), page.text_content("#details h2")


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
    for text in ("array<i64: 2, 2>", "height*width", "from 'stem' in net.py:21", "pooling.py:224"):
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
    wrong = f"%y = tosa.abs %v200 : ({ONE}) -> tensor<2xf32>"
    page = show(function(f"%v0: {ONE}", *chain(200), wrong), "--line=50")
    expect(page.locator("#extent")).to_contain_text("60 of 203 nodes are drawn, around line 50")
    page.locator("#faults button").click()
    expect(page.locator("#details")).to_contain_text("use --line=202")


def test_an_empty_module(show):
    page = show("")
    for key in ("ArrowDown", "n", "0"):
        page.keyboard.press(key)
    expect(page.locator("#faults-title")).to_have_text("No diagnostics")


def test_search_finds_an_op_that_is_not_drawn(show):
    page = show(function(f"%v0: {ONE}", *chain(5000)))
    for query in ("%v4000", "line 4001", "%v4000 = tosa.abs %v3999"):
        assert searched(page, query) == ("1 of 1, not drawn", "tosa.abs on line 4001")
        expect(page.locator("#details")).to_contain_text("use --line=4001.")
    assert searched(page, "abs") == ("1 of 5000", "tosa.abs on line 2")
    page.press("#search", "Shift+Enter")
    expect(page.locator("#details h2")).to_have_text("tosa.abs on line 5001")
    assert searched(page, "%v5001")[0] == "no match"


def test_search_finds_an_op_of_another_function(show):
    text = function(f"%x: {ONE}") + function(f"%v0: {ONE}", *chain(1), name="other")
    page = show(text, "--function=main")
    assert searched(page, "%v1")[0] == "1 of 1, not drawn"
    expect(page.locator("#details")).to_contain_text("and no --function")


def test_search_finds_the_ops_that_hold_a_constant(show):
    page = show(UNET)
    for query in ("%w1", "line 5", "tensor<8x3x3x3xf32>"):
        assert searched(page, query) == ("1 of 1", "tosa.conv2d on line 6")
    assert searched(page, "%zero")[0] == searched(page, "tosa.const")[0] == "1 of 5"
    page = show(
        function(
            "%x: tensor<1xf16>",
            f'%70 = "tosa.const"() <{{values = dense<1.0> : {ONE}}}> : () -> {ONE}',
            f"%71 = tosa.cast %70 : ({ONE}) -> tensor<1xf16>",
            "%700 = tosa.abs %x : (tensor<1xf16>) -> tensor<1xf16>",
            "%701 = tosa.add %700, %71 : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>",
        )
    )
    assert searched(page, "%70") == ("1 of 1", "tosa.add on line 5")
    assert searched(page, "%7")[0] == "no match"


def test_search_takes_a_pasted_type(show):
    page = show(UNET, "--input-shape=0=1x64x64x3")
    for query in ("tensor<1x32x32x32xf32>", " tensor<?x?x?x32xf32>, ", "tensor<1x32x32x32"):
        assert searched(page, query) == ("1 of 1", "tosa.concat on line 19")


def test_memory_is_what_is_live_and_its_peak_is_marked(show):
    wide, flat = "tensor<64xf32>", "tensor<1xf32>"
    page = show(
        function(
            f"%x: {wide}",
            f"%a = tosa.abs %x : ({wide}) -> {wide}",
            f"%b = tosa.exp %a : ({wide}) -> {wide}",
            f"%c = tosa.add %b, %x : ({wide}, {wide}) -> {wide}",
            f"%d = tosa.reduce_sum %c {{axis = 0 : i32}} : ({wide}) -> {flat}",
        )
    )
    expect(page.locator(".flag")).to_be_hidden()
    page.select_option("#shade", "bytes")
    expect(page.locator("#legend")).to_have_text("0 to 768 live bytespeak: 768, on line 3")
    expect(page.locator(".flag")).to_be_visible()
    assert titles(page, ".node.peak") == ["exp"]
    page.locator("#legend").get_by_role("button", name="line 3").click()
    assert titles(page, ".node.chosen") == ["exp"]
    searched(page, "%a")
    expect(page.locator("dt:text('live bytes') + dd")).to_have_text("512")


def test_memory_in_a_callee_counts_what_the_caller_holds(show):
    text = function(f"%v0: {ONE}", *chain(1), returns=f"%v1 : {ONE}", name="f")
    text += function(
        f"%x: {ONE}, %kept: tensor<25xf32>",
        f"%y = call @f(%x) : ({ONE}) -> {ONE}",
        returns="%kept : tensor<25xf32>",
    )
    page = show(text.replace("@f(%v0", "private @f(%v0"))
    expect(page.locator("dt:text('peak bytes') + dd")).to_have_text("108, on line 2")
    page.locator("#details").get_by_role("button", name="line 2").click()
    expect(page.locator("dt:text('live bytes') + dd")).to_have_text("108")


@pytest.mark.parametrize("flags", [(), ("--line=3003",)])
def test_a_long_path_has_a_marked_gap(show, flags):
    even, odd = tensor([1, 14, 8, 1]), tensor([1, 7, 4, 1])
    first, last = pool("%x", "%v0", types=(even, odd)), pool("%v3000", "%y", types=(odd, odd))
    page = show(function(f"%x: {even}", first, *chain(3000, odd), last), *flags)
    lit = titles(page, ".node.lit")
    assert (lit.count("max_pool2d"), lit.count("gap:")) == (2 - len(flags), 1)
    assert page.locator(".edge.lit").count() == len(lit) - 1
    missing = 3002 - (len(lit) - 1)
    page.locator("#details").get_by_role("button", name=f"gap: {missing} ops not drawn").click()
    expect(page.locator(".node.stub.lit")).to_be_in_viewport(ratio=1)
    page.locator("#details").get_by_role("button", name="line 2").first.click()
    expect(page.locator("#details h2")).to_have_text("tosa.max_pool2d on line 2")


def test_a_note_leads_to_the_copy_of_the_callee_that_it_means(show):
    image = tensor([1, None, None, 1])
    calls = [f"%{r} = call @half(%{a}) : ({image}) -> {image}" for r, a in ("bx", "cb")]
    text = function(f"%x: {image}", pool("%x", "%y"), returns=f"%y : {image}", name="half")
    text += function(f"%x: {image}", *calls)
    page = show(text.replace("@half(%x", "private @half(%x", 1), "--input-shape=0=1x6x8x1")
    expect(page.locator(".node.chosen.error")).to_have_count(1)
    page.locator("#details").get_by_role("button", name="line 2").click()
    expect(page.locator(".node.chosen:not(.error)")).to_have_count(1)
    expect(page.locator("#details dd").first).to_have_text("%x : 1x6x8x1xf32")


def test_a_region_has_a_clear_frame_and_is_named(show):
    count, flag = "tensor<i32>", "tensor<i1>"
    page = show(
        function(
            f"%n: {count}",
            f"%r = tosa.while_loop (%i = %n) : ({count}) -> {count} {{",
            f"  %go = tosa.greater %n, %i : ({count}, {count}) -> {flag}",
            f"  tosa.yield %go : {flag}",
            f"}} do {{ ^bb0(%j: {count}):",
            f"  %next = tosa.abs %j : ({count}) -> {count}",
            f"  tosa.yield %next : {count}",
            "}",
        )
    )
    frames = page.locator(".cluster.region")
    assert sorted(titles(page, ".cluster.region")) == ["body", "condition"]
    expect(frames.locator("path").first).to_have_css("stroke-width", "2px")
    expect(frames.locator("path").first).to_have_css("fill", "rgb(27, 124, 131)")
    searched(page, "%next")
    expect(page.locator("#place")).to_have_text("in body of while_loop on line 2, in @main")
    assert titles(page, ".region.around") == ["body"]
    page.locator("#place button").click()
    expect(page.locator("#details h2")).to_have_text("tosa.while_loop on line 2")


def test_arrow_keys_in_the_list_go_from_diagnostic_to_diagnostic(show):
    page = show(two_faults_far_apart())
    page.locator("#faults button").first.click()
    keys = ("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowUp", "End", "p")
    for key, line in zip(keys, (43, 43, 43, 2, 43, 2), strict=True):
        page.keyboard.press(key)
        expect(page.locator("#faults :focus[aria-current=true]")).to_contain_text(f"line {line} ")
        expect(page.locator("#details h2")).to_have_text(f"tosa.max_pool2d on line {line}")
        expect(page.locator("#details article")).to_contain_text("[stride-remainder]")


def test_a_message_can_be_read_on_a_phone(show):
    page = show(UNET, ODD_HEIGHT)
    page.set_viewport_size({"width": 390, "height": 760})
    for _ in range(2):
        expect(page.locator("#details article")).to_be_in_viewport(ratio=1)
        assert page.locator("#canvas").bounding_box()["height"] > 200
        page.click("#keys summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_ranges_and_verdicts(show):
    page = show(UNET.with_name("overflow.mlir"), "--ranges")
    expect(page.locator("#details article")).to_contain_text("[undefined-result]")
    expect(page.locator("dt:text-is('verdict') + dd")).to_contain_text("fails: value may be -47880")
    expect(page.locator(".edge", has_text="-47880 to 47745")).to_have_count(1)
    page.keyboard.press("Escape")
    page.locator("dt:text-is('proved') + dd button").click()
    assert titles(page, ".node.chosen") == titles(page, ".node.proved") == ["matmul"]
