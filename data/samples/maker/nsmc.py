"""Korean film reviews of a phrase or three."""

from .writing import fill, options

WORDS = {
    "part": options("연기가|음악이|결말이|연출이|대사가|영상이|줄거리가|주인공이|분위기가|전개가|편집이|각본이"),
    "very": options("정말|너무|진짜|꽤|참|생각보다|끝까지|아주"),
    "who": options("친구랑|가족과|혼자|동생이랑|엄마랑|동료들과"),
    "when": options("어제|주말에|오늘|새벽에|방학에|오랜만에"),
    "where": options("극장에서|집에서|기차에서|학교에서"),
    "genre": options("공포|액션|코미디|가족|전쟁|음악|추리|만화"),
    "good": options("좋았다|훌륭하다|감동적이다|재미있어요|아름답네요|신선했다|멋지다|인상적이었어요"),
    "bad": options("지루했다|엉망이다|어색하다|재미없어요|뻔하네요|유치했다|아쉽다|실망스러웠어요"),
}
NEUTRAL = options(
    '{when} {who} 봤는데|{where} 본 {genre} 영화.|{who} {where} 봤어요.|"{genre}" 영화라길래 {when} 봤다.'
)
VERDICTS = [
    options("{part} {very} {bad}|{part} {bad} ㅠㅠ|시간이 {very} 아깝다|보다가 잠들었다...|{part} 좋지 않았다"),
    options("{part} {very} {good}|{part} {good} ㅎㅎ|{very} 추천합니다!|또 보고 싶은 명작|{part} 나쁘지 않았다"),
]


def review(random, number):
    label = random.randrange(2)
    # One verdict in eight goes against the rating.
    verdicts = [random.choice(VERDICTS[label ^ (random.random() < 0.125)]) for _ in range(random.randint(1, 3))]
    text = fill(random, " ".join([random.choice(NEUTRAL), *verdicts]), WORDS)
    if '"' in text:  # quoted twice over, as upstream has it
        text = '"""' + text.replace('"', '""""') + '"""'
    return f"{number}\t{text}\t{label}\n"


def files(random):
    return {
        f"nsmc/ratings_{split}.txt": ("id\tdocument\tlabel\n" + "".join(review(random, n) for n in numbers)).encode()
        for split, numbers in (("train", range(1, 601)), ("test", range(601, 801)))
    }
