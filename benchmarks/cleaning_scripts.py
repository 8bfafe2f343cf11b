"""Scripts with known fillers, fluffs and pauses, and decoys that must stay. All are model-written.

{um} is a filler, [words] are a fluffed attempt or a remark about one, and <2.5> is a pause in seconds.
A bar ends a stretch that is spoken in one breath.
"""

DEVELOPMENT = {
    "bread": """
        Hello, and welcome back to my kitchen. | {um} Today we are baking a simple loaf of bread. <2.5>
        [First you need to weigh the,] First you need to weigh the flour and the water. | Add the salt to
        the bowl. | Add the yeast to the bowl. | Then we mix it, {uh} with a wooden spoon. <3> The dough
        should be very, very sticky. | [Leave it to rise for ten minutes.] [Sorry, let me start again.]
        Leave it to rise for two hours. | {um} Never open the oven door. | Never open the oven door. <1.8>
        Cut the dough in half. | Cut the dough in half again. | [Now we shape,] {uh} [Now we shape each
        piece into a,] Now we shape each piece into a ball. | I like to use, {um} a little more flour here.
        <4> And that is all there is to it.
    """,
    "bicycle": """
        This is how I fix a flat tyre. <2> {uh} Turn the bicycle upside down. | [You will need a pair of,]
        You will need a pair of plastic levers. | Loosen the nut on the left side. | Loosen the nut on the
        right side. | The wheel should, {um} come out quite easily. <3.5> [Push the valve back through the
        frame.] [No, wait.] Push the valve back through the rim. | Oh. | There is the hole. | {er} If the
        patch does not stick, you have to start again. | Slowly, slowly, pump it up. <2.2> [When the glue is
        dry,] [When the glue is,] When the glue is dry, press the patch down hard. | I am sorry about the
        noise outside. | So, {uh} that is the repair done. | [Thanks for watching and,] [Let me try that
        again.] Thank you for watching, and see you next week.
    """,
}

HELD_OUT = {
    "garden": """
        Good morning from the allotment. <3> {uh} This week we are sowing beans. | [The soil has to be,] The
        soil has to be warm before you begin. | Dig a row along the north fence. | Dig a row along the south
        fence. | Each seed goes in, {um} about two inches deep. <2.4> [Water them every evening for a
        month.] [Oops, let me do that again.] Water them every morning for a week. | Slugs love them. | They
        really, really love them. | {um} You could try a ring of sand. <1.7> [Once the plants reach the
        top,] Once the plants reach the top of the canes, pinch out the tips. | Be patient. | Be patient. |
        A good crop takes, {er} roughly three months. <5> [Pick them while,] {um} Pick them while they are
        still small. | Yes. | That is my whole secret.
    """,
    "shelf": """
        {um} Right, we are putting up a shelf. | [Hold the bracket against,] Hold the bracket against the
        wall. <2> Mark the first hole with a pencil. | Mark the second hole with a pencil. | Check for
        pipes. | I repeat, check for pipes. <3.2> [I am using a six millimetre screw.] [Sorry.] I am using a
        six millimetre drill. | Go in, {uh} nice and straight. | Tap the plug. | Tap the plug until it is
        flush. <2.6> [The screws that come in the box are,] [Hang on, I'll start over.] The screws in the
        box are too short, so buy longer ones. | {er} Lay the board on top. | [If it wobbles you can,] [If
        it wobbles you can put a,] If it wobbles you can put a washer behind it. | It holds, {um} twenty
        kilos or so. <1.9> No, it will not fall down.
    """,
    "spreadsheet": """
        In this lesson we build a monthly budget. | {er} Open a new sheet. <2.8> [Type the names of the,]
        Type the names of the months across the top. | Select the first column. | Select the last column. |
        Now the totals, {uh} appear at the bottom. <2.1> [This formula finds the largest number.] [That's
        wrong, let me say that again.] This formula finds the average of the row. | Save your work. | Save
        your work. | {um} I once lost a whole day. <3.6> [You can also change the colour,] You can also
        change the colour of any cell. | Okay. | We could start over with a template, but, {um} there is no
        need. <1.6> [Next time we,] {uh} Next time we will draw a chart.
    """,
}

# For takes that change language.
LINES = {
    "en": [
        "We have come to the market to buy something for dinner.",
        "Let us ask the man at this stall what is good today.",
        "He says that the fish came in this morning.",
        "So we will take two of those, and some lemons.",
    ],
    "de": ["Der Fisch ist heute besonders frisch, er ist erst am Morgen angekommen."],
    "es": [
        "Buenos días a todos, hoy estamos en el mercado.",
        "Queremos comprar pescado para la cena de esta noche.",
    ],
    "fr": [
        "Bonjour madame, je voudrais deux poissons et quelques citrons.",
        "Merci beaucoup, et bonne journée.",
    ],
}
