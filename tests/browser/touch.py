"""A phone, and a finger on it."""

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def swipe(element, start, across, down):
    """From the element's middle height, `start` of the way along it, by so many pixels."""
    box = element.bounding_box()
    x = box["x"] + start * box["width"]
    y = box["y"] + box["height"] / 2
    touch = element.page.context.new_cdp_session(element.page)
    for step in range(7):
        point = {"x": x + across * step / 6, "y": y + down * step / 6}
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
