"""What the view benchmarks are scored against. All of it is model-labelled."""

# The length of each take's cells, in seconds.
CELL_SECONDS = {"cooking": 3, "basketball": 3, "bouldering": 3, "table_group": 7, "lego": 3}

# For each camera, a mark for each cell: + is good, - is poor, and a dot is neither. A tripod is poor where
# the presenter is tiny, hidden, cut off, or turned away. A head camera is good where it shows hands at work.
# Labelled from the middle frame of each cell, before any cue's values were seen.
MARKS = {
    "cooking": {
        "ego_aria":  "++++.+--++",
        "exo_cam01": "----.--+..",
        "exo_cam02": "----+-+-++",
        "exo_cam03": "++++.+++--",
        "exo_cam04": "++++-+-+--",
    },
    "basketball": {
        "ego_aria":  "-------.--",
        "exo_cam01": "++++++++++",
        "exo_cam02": ".-----..--",
        "exo_cam03": "----------",
        "exo_cam04": ".+..+.+.+.",
    },
    "bouldering": {
        "ego_aria":  "-..----+..",
        "exo_cam01": "----------",
        "exo_cam02": "++++++++++",
        "exo_cam03": "-------...",
        "exo_cam04": "++++++++++",
    },
    "table_group": {
        "ego_2": "+++++-+.--",
        "ego_3": "+++..-+---",
        "ego_4": "++++.-----",
        "exo_1": "--------.-",
        "exo_3": "++++++++++",
        "exo_4": "++++++++..",
    },
    "lego": {
        "ego_aria01": "-+--",
        "exo_cam03":  ".---",
        "exo_cam08":  ".+++",
    },
}  # fmt: skip

# For each take: the length of a cell in seconds, and each cell's acceptable tripods, by the last digit of
# their names. Labelled from one frame a cell, before any cue for tripods was run on the take.
ACCEPTABLE_TRIPODS = {
    "cooking": (3, ["43", "43", "43", "43", "21", "43", "23", "431", "21", "21"]),
    "basketball": (3, ["1", "14", "1", "1", "24", "12", "14", "1", "14", "1"]),
    "table_group": (7, ["34", "34", "34", "34", "34", "34", "34", "34", "34", "3"]),
}

# Narration that the meaning head was not trained or adjusted on: for each language, talk and then work.
WORDING = {
    "English": (
        [
            "Hi folks, glad you could make it, I'm Jo.",
            "People often tell me they haven't got the time for this.",
            "I picked this habit up from an old boss of mine in Lisbon.",
            "It matters because heat travels unevenly through thick metal.",
            "All in all, that went better than I expected.",
            "That wraps it up, catch you all on Friday.",
            "There's a long tradition behind it, going back to the Romans.",
            "If this was useful, pass it on to a friend.",
        ],
        [
            "I'm halving the lemon and squeezing it over the fish.",
            "Have a look at how thin these strips are.",
            "Scrape it off the board into the hot oil.",
            "Rest your thumb on the seam, right about here.",
            "Now I feed the strap through the buckle and cinch it.",
            "We dice the pepper, nice and even.",
            "Snap the little blue piece onto the end.",
            "Rub the spices in on both sides.",
        ],
    ),
    "Spanish": (
        [
            "Hola a todos, bienvenidos otra vez a mi canal.",
            "Esta receta me la enseñó mi tía hace muchos años.",
            "Mucha gente cree que es caro, pero no lo es.",
            "Gracias por acompañarme, hasta la próxima.",
        ],
        [
            "Ahora corto el pimiento en tiras finas.",
            "Fíjate bien en este borde de aquí.",
            "Echamos el aceite y removemos con la cuchara.",
            "Aprieta el tornillo con dos dedos.",
        ],
    ),
    "German": (
        [
            "Hallo zusammen, schön, dass ihr wieder dabei seid.",
            "Früher habe ich das immer für Zeitverschwendung gehalten.",
            "Zusammengefasst: Übung macht den Meister.",
            "Schreibt mir gern eure Meinung, bis bald.",
        ],
        [
            "Jetzt schneide ich die Karotte in dünne Scheiben.",
            "Schaut euch diese kleine Kerbe hier genau an.",
            "Den Deckel abschrauben und das Wasser eingießen.",
            "Ich drücke den Teig mit dem Daumen flach.",
        ],
    ),
    "Japanese": (
        [
            "皆さん、こんにちは。",
            "この料理は子供の頃の思い出の味です。",
            "今日のまとめです。",
            "ご視聴ありがとうございました。",
        ],
        [
            "玉ねぎを薄く切ります。",
            "ここの部分をよく見てください。",
            "塩を入れて混ぜます。",
            "ねじを指で回して外します。",
        ],
    ),
}
