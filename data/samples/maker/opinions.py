"""Review topics about invented hotels, cars and gadgets."""

from .writing import capital, fill, options, zipped

FAMILIES = [
    {
        "topics": options("""rooms_larkspur_hotel|staff_larkspur_hotel|breakfast_larkspur_hotel|location_pebble_inn|
            service_pebble_inn|parking_pebble_inn"""),
        "item": options("hotel|stay|room"),
        "part": options("beds|lobby|towels|café|reception|showers|view|pillows|corridors|concierge|lifts|balcony"),
        "kind": options("clean|friendly|spacious|noisy|welcoming|central|dated|helpful|cosy"),
        "use": options("checked in|stayed two nights|booked a suite|ordered dinner|walked downtown"),
    },
    {
        "topics": options("""seats_corvid_sedan|mileage_corvid_sedan|interior_corvid_sedan|comfort_marten_wagon|
            transmission_marten_wagon|performance_marten_wagon"""),
        "item": options("car|ride|vehicle"),
        "part": options("engine|brakes|steering|tires|dashboard|trunk|gears|suspension|mirrors|fuel|cabin|wheels"),
        "kind": options("smooth|powerful|sluggish|sporty|bumpy|economical|firm|reliable|roomy"),
        "use": options("drove the highway|left the dealer|filled the tank|towed a trailer|commuted for miles"),
    },
    {
        "topics": options("""battery-life_quill_reader|fonts_quill_reader|sound_wren_player|buttons_wren_player|
            keyboard_mote_netbook|screen_mote_netbook"""),
        "item": options("device|gadget|unit"),
        "part": options("battery|display|menus|charger|software|cable|memory|speakers|keys|backlight|updates|case"),
        "kind": options("sharp|responsive|tiny|bright|laggy|portable|readable|fragile|intuitive"),
        "use": options("charged it overnight|installed the update|loaded my files|switched it on|synced it"),
    },
]
SENTENCES = options("""we found the {aspect} {kind} and the {part} {kind} .|{kind} {aspect}, {kind} {part} !|
    after I {use}, the {aspect} seemed {kind} .|it’s a {kind} {item}, apart from the {part} .|
    the {aspect} of this {item} could be better for the price .|I {use} and liked the {part} .""")


def files(random):
    topics = {}
    for family in FAMILIES:
        for topic in family["topics"]:
            words = {
                slot: random.sample(family[slot], len(family[slot]) * 2 // 3)
                for slot in ("item", "part", "kind", "use")
            }
            words["aspect"] = [topic.split("_")[0].replace("-", " ")]
            lines = [capital(fill(random, random.choice(SENTENCES), words)) for _ in range(random.randint(25, 40))]
            topics[f"topics/{topic}.txt.data"] = "".join(f" {line}\r\n" for line in lines).encode("cp1252")
    return {"opinosis/OpinosisDataset1.0_0.zip": zipped(topics)}
