"""Pages that stand in for the real one: a block or challenge, and a shell that scripts fill in.

No sign counts alone. Ordinary pages load captchas, write about robots and ask for JavaScript too.
"""

import re
from typing import NamedTuple

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.missing_parts import cut_off, swallowed
from inspector.loading.response import header
from inspector.page import Page
from inspector.parsing.tree import TEXT, Tree

_BARE, _SHORT, _ARTICLE = 200, 800, 2500
"""Characters of readable text: of next to nothing, of a notice, and of a page that has its content."""
_ENOUGH = 3
_IDS_READ = 1000

_VENDORS = {
    "Cloudflare": ("_cf_chl_opt", "cf-browser-verification", "cf-error-details", "__cf_chl_", "cf-chl-"),
    "DataDome": ("captcha-delivery.com",),
    "HUMAN (PerimeterX)": ("px-captcha", "captcha.px-cdn.net"),
    "Imperva": ("Incapsula incident ID", "UDNSAI=", "distil_r_captcha"),
    "Akamai": ("errors&#46;edgesuite&#46;net", "errors.edgesuite.net", "sec-if-cpt", "bm-verify"),
    "AWS WAF": ("gokuProps", "awsWafCookieDomainList"),
    "Amazon": ("/errors/validateCaptcha",),
    "Sucuri": ("sucuri_cloudproxy_js", "Sucuri WebSite Firewall"),
    "DDoS-Guard": ("ddos-guard/js-challenge",),
    "Anubis": ("anubis_challenge",),
    "Kasada": ("KPSDK.scriptStart",),
    "F5": ("The requested URL was rejected", 'window["bobcmn"]'),
}
"""What only the challenge and block pages of each have."""
_GUARDS = re.compile(r"[-_/.=\"'eh]captcha|turnstile|challenge-platform|_incapsula_resource|awswaf|datadome")
"""Names in markup and addresses, which ordinary pages have too."""
_BLOCK_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_BLOCK_STATUS = {401: 1, 403: 2, 405: 1, 429: 3, 503: 1, 999: 3}
_BLOCK_TITLE = re.compile(
    r"""just\ a\ moment | attention\ required | access\ (to\ .{0,20})?(denied|blocked|restricted)
      | (robot|bot|browser|security)\ (check|verification) | are\ you\ (a\ )?(robot|human) | not\ a\ (ro)?bot
      | human\ verification | pardon\ our\ interruption | request\ (rejected|blocked) | too\ many\ requests
      | captcha | checking\ your\ browser | one\ more\ step | ^(you\ have\ been\ )?blocked | verify\ you
      | einen\ moment | un\ instant | un\ momento | zugriff\ verweigert | accès\ refusé | acceso\ denegado
      | доступ\ (запрещ|огранич) | 安全验证 | 访问被拒绝 | forbidden\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_BLOCK_TEXT = re.compile(
    r"""(verify|verifying|confirm|prove|sure)\ (that\ )?you(\ are|.re)\ (a\ human|human|not\ a\ (ro)?bot)
      | checking\ (your\ browser|if\ the\ site) | press\ (&|and)\ hold | permission\ to\ access
      | (unusual|automated|suspicious)\ (traffic|activity|requests|access) | too\ many\ requests
      | (you\ have|you.ve|has|was)\ (been\ )?(temporarily\ )?(blocked|rate.limited|banned)
      | think\ you\ (were|are)\ a\ (ro)?bot | enable\ (javascript|js)\ and\ (cookies|disable)
      | (complete|solve)\ the\ (security\ check|captcha|challenge) | characters\ you\ see
      | \b(ray|incident|support)\ id\b | are\ you\ a\ (robot|human)
      | kein\ roboter | pas\ un\ robot | no\ eres\ un\ robot | не\ робот""",
    re.VERBOSE | re.IGNORECASE,
)
_MOUNT_ID = re.compile(
    r"_*(root|app|application|next|nuxt|gatsby|svelte|mount|\w+[-_]?(root|app)|app[-_]\w+)"
)
_WIDGET_ID = re.compile(r"modal|portal|dialog|toast|chat|cookie|consent|whatsapp|fb-root")
_MOUNT_NAME = re.compile(r"[\w-]+-(root|app)|router-(outlet|view)")
_MOUNT_ATTRIBUTES = ("ng-view", "ui-view", "data-reactroot", "data-page", "data-v-app")
_LOADING = re.compile(
    r"\W*((loading|please wait|lädt|wird geladen|chargement|cargando)\b.{0,30})?", re.IGNORECASE
)
_STATE = re.compile(r"__(NEXT_DATA|NUXT|[A-Z_]{1,30}_STATE)__|self\.__next_f")


class _Sign(NamedTuple):
    weight: int
    """Negative for a sign of an ordinary page."""
    words: str = ""


def block_page(page: Page) -> Finding | None:
    if page.is_json or len(text := page.text()) > _ARTICLE:
        return None
    tree = page.tree()
    titles = tree.elements("title")[:1] + tree.elements("h1")[:1]
    title = next((node for node in titles if _is_block_title(_text_in(page, node))), None)
    vendor = next(
        (name for name, marks in _VENDORS.items() if any(map(page.source.__contains__, marks))), None
    )
    phrase = _BLOCK_TEXT.search(" ".join(f"{text} {_noscript_text(page)}".split()))
    signs = [
        *_response_signs(page),
        _Sign(2 * bool(vendor), f"markup of {vendor}"),
        _Sign(0) if title is None else _Sign(2, f'the title "{_text_in(page, title)}"'),
        _Sign(2, f'the words "{phrase[0]}"') if phrase else _Sign(0),
        _Sign(not vendor and bool(_GUARDS.search(page.source.lower())), "a captcha or bot check"),
        _Sign(len(text) < _BARE, "hardly any text"),
        _Sign(len(text) < _BARE and any(map(_is_noindex, map(tree.attrs, tree.elements("meta")))), "noindex"),
        *(() if vendor else _ordinary_signs(page)),
    ]
    if sum(sign.weight for sign in signs) < _ENOUGH:
        return None
    message = (
        f"This looks like a block or challenge page, not the page that was asked for: it has "
        f"{_listed(signs)}. No selector can help, since the content was not sent."
    )
    return Finding("blocked", message, None if title is None else tree.span(title), "warning")


def _is_block_title(title: str) -> bool:
    return len(title) <= 60 and bool(_BLOCK_TITLE.search(title))


def _is_noindex(attrs: dict[str, str]) -> bool:
    return "noindex" in attrs.get("content", "").lower()


def _response_signs(page: Page) -> list[_Sign]:
    if (response := page.response) is None:
        return []
    sent = [name for name in _BLOCK_HEADERS if header(response.headers, name)]
    status = _Sign(_BLOCK_STATUS.get(response.status or 0, 0), f"status {response.status}")
    return [status, *(_Sign(_ENOUGH, f"the header {name}") for name in sent)]


def _ordinary_signs(page: Page) -> list[_Sign]:
    """An article about captchas, a form that has one and an application that loads one are no blocks."""
    tree = page.tree()
    fields = {(tree.attribute(node, "type") or "").lower() for node in tree.elements("input")}
    has_form = bool(fields & {"password", "email"}) or any(
        "captcha" not in (tree.attribute(node, "name") or "") for node in tree.elements("textarea")
    )
    return [
        _Sign(-(len(page.text()) > _SHORT)),
        _Sign(-(len(tree.elements("a")) > 10)),
        _Sign(-2 * bool(tree.elements("article"))),
        _Sign(-2 * has_form),
        _Sign(-(_empty_mount(page) is not None)),
    ]


def shell(page: Page) -> Finding | None:
    if page.is_json or len(text := page.text()) > _SHORT:
        return None
    tree = page.tree()
    scripts = tree.elements("script")
    if not scripts or cut_off(page) or swallowed(page):
        return None
    mount = _empty_mount(page)
    is_blank = _is_placeholder(text) and not tree.elements("img", "video", "input", "iframe", "frame")
    asks = "javascript" in f"{_noscript_text(page)} {text if len(text) < _BARE else ''}".lower()
    signs = [
        _Sign(2, "no text") if is_blank else _Sign(len(text) < _BARE, "hardly any text"),
        _Sign(0) if mount is None else _Sign(2, f"an empty <{tree.name(mount)[:40]}> for an application"),
        _Sign(asks, "a request for JavaScript"),
        _Sign(bool(_STATE.search(page.source)), "data in a script"),
        _Sign(is_blank or (mount is not None and _loads_bundle(tree, scripts)), "scripts"),
        _Sign(-2 * _has_prose(page)),
    ]
    if sum(sign.weight for sign in signs) < _ENOUGH:
        return None
    message = (
        f"This looks like a shell that scripts fill in: it has {_listed(signs)}. What a browser shows is in "
        f"JSON in the page (find a value to see), or comes from another request."
    )
    span = None if mount is None else tree.span(mount)
    return Finding("shell", message, span, "warning")


def _loads_bundle(tree: Tree, scripts: list[int]) -> bool:
    return any(tree.attribute(script, "src") for script in scripts)


def _has_prose(page: Page) -> bool:
    """Say whether there is content, beside which an empty mount point is only a widget's."""
    tree, shown = page.tree(), page.mapped_text()
    ranges = filter(None, map(shown.node_range, tree.elements("article", "main", "h1")))
    return any(not _is_placeholder(span.slice(shown.text)) for span in ranges) and len(shown.text) >= _BARE


def _empty_mount(page: Page) -> int | None:
    """Return the element that a framework renders into, if nothing is in it yet."""
    tree = page.tree()
    mounts = [node for node in tree.having("id")[:_IDS_READ] if _has_mount_id(tree, node)]
    mounts += tree.elements(
        "main", *(shape.name for shape in tree.shapes if _MOUNT_NAME.fullmatch(shape.name[:80]))
    )
    mounts += [node for name in _MOUNT_ATTRIBUTES for node in tree.having(name)]
    shown = page.mapped_text()
    for node in mounts:
        span = shown.node_range(node)
        is_container = tree.name(node) in ("div", "main", "section", "body") or "-" in tree.name(node)
        if is_container and (span is None or _is_placeholder(span.slice(shown.text))):
            return node
    return None


def _has_mount_id(tree: Tree, node: int) -> bool:
    name = (tree.attribute(node, "id") or "")[:80].lower()
    return bool(_MOUNT_ID.fullmatch(name)) and not _WIDGET_ID.search(name)


def _is_placeholder(text: str) -> bool:
    return bool(_LOADING.fullmatch(text.strip()))


def _text_in(page: Page, node: int) -> str:
    tree = page.tree()
    inside = range(node, min(tree.stops[node], node + 50))
    return " ".join(
        " ".join(tree.texts[each][:_ARTICLE] for each in inside if tree.kinds[each] == TEXT).split()
    )


def _noscript_text(page: Page) -> str:
    return " ".join(_text_in(page, node) for node in page.tree().elements("noscript")[:10])


def _listed(signs: list[_Sign]) -> str:
    *others, last = [sign.words for sign in signs if sign.weight > 0]
    return f"{', '.join(others)} and {last}" if others else last
