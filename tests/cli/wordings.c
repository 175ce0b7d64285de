/* A Mastermind game whose wording, layout, keys and faults are macros that the test defines. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char line[256];

static const char *ask(const char *prompt) {
    printf("%s", prompt);
    if (!fgets(line, sizeof line, stdin)) exit(0);
    line[strcspn(line, "\n")] = 0;
    return line;
}

static int is_digit(char each) { return each >= '1' && each <= '6'; }

static void read_guess(char *guess, int turn) {
    char prompt[80];
    snprintf(prompt, sizeof prompt, PROMPT, turn);
    for (int place = 0; place < 4;) {
        if (TYPING == 2) {
            printf("%d/4 ", place + 1);
            if (strlen(ask(prompt)) == 1 && is_digit(line[0])) guess[place++] = line[0];
            else puts(INVALID);
            continue;
        }
        int step = TYPING + 1, sound = strlen(ask(prompt)) == 3 * step + 1;
        for (int at = 0; sound && at < 4; at++) sound = is_digit(guess[at] = line[at * step]);
        if (sound) return;
        puts(INVALID);
    }
}

static void score(const char *secret, const char *guess, int *exact, int *near) {
    int used[4] = {0};
    *exact = *near = 0;
    for (int i = 0; i < 4; i++) *exact += used[i] = secret[i] == guess[i];
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4 && secret[i] != guess[i]; j++) {
            if (guess[i] != secret[j] || (used[j] && FAULT != 1)) continue;
            ++*near;
            if (FAULT != 2) used[j] = 1;
            if (FAULT != 2) break;
        }
    }
    if (FAULT == 3) *exact -= secret[3] == guess[3];
    if (FAULT == 4) *near += *exact;
    if (FAULT == 5) *near = 4 - *exact;
}

static void repeat(const char *text, int times) {
    while (times-- > 0) printf("%s", text);
}

static void show(char history[][5], int turns, const char *secret) {
    static const char *const words[] = {"no", "one", "two", "three", "four"};
    int exact, near;
    score(secret, history[turns - 1], &exact, &near);
    if (LAYOUT == 0) printf("%s: %d, %s: %d\n", EXACT, exact, NEAR, near);
    if (LAYOUT == 1) printf("%d %s\n%d %s\n", near, NEAR, exact, EXACT);
    if (LAYOUT == 2) printf("%s -> \033[32m%d\033[0m %s | \033[33m%d\033[0m %s (%d)\n", history[turns - 1], exact, EXACT, near, NEAR, 12 - turns);
    if (LAYOUT == 3) {
        if (exact) printf("%s digit%s %s. ", words[exact], exact > 1 ? "s" : "", EXACT);
        if (near) printf("%s digit%s %s.", words[near > 4 ? 4 : near], near > 1 ? "s" : "", NEAR);
        puts(exact + near ? "" : "Nothing fits.");
    }
    if (LAYOUT == 4) {
        printf("Pegs [");
        repeat("#", exact), repeat("o", near), repeat(".", 4 - exact - near);
        puts("]");
    }
    if (LAYOUT == 5) {
        printf("\033[2J\033[H   | code    | %s | %s\n", EXACT, NEAR);
        for (int row = 0; row < turns; row++) {
            const char *code = history[row];
            score(secret, code, &exact, &near);
            printf("%2d | %c %c %c %c | %d | %d\n", row + 1, code[0], code[1], code[2], code[3], exact, near);
        }
    }
}

static void play(void) {
    char secret[5] = "", history[12][5] = {""};
    for (int place = 0; place < 4; place++) secret[place] = '1' + rand() % 6;
    printf(SECRET "\n", secret[0], secret[1], secret[2], secret[3]);
    for (int turn = 1; turn <= 12; turn++) {
        read_guess(history[turn - 1], turn);
        if (!strcmp(history[turn - 1], secret)) return (void)puts(WON);
        show(history, turn, secret);
    }
    printf(LOST " %s\n", secret);
}

int main(void) {
    srand(time(0));
    puts("Break a code of 4 digits from 1 to 6, such as 1234, in at most 12 guesses.");
    printf("The peg # is %s.\nThe peg o is %s.\n", EXACT, NEAR);
    if (OPENING == 1) printf("Hello, %s!\n", ask("What is your name? "));
    if (OPENING == 2) ask("Press Enter to begin.");
    while (OPENING == 3 && strcmp(ask("1) About\n2) Start\n> "), "2")) puts("A game for one.");
    for (;;) {
        play();
        while (strcmp(ask(QUESTION), AGAIN)) {
            if (!strcmp(line, QUIT)) return 0;
        }
    }
}
