package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyNotesTest extends NodeFixture {
    private KeyNotes notes;
    private KeyNotes.OfRule api;

    @BeforeEach
    void start() {
        join();
        notes = new KeyNotes(node, 3);
        api = notes.of("api");
    }

    @Test
    void withNoRoomLeftOnlyTheRuleWithMostNotesRecallsEveryKeyAndItsBansHold() {
        KeyNotes.OfRule other = notes.of("other");
        api.recall("ann", 10 * SECOND, now());
        api.change("bob", note -> note.bannedUntil = 20 * SECOND);
        other.recall("cat", 10 * SECOND, now());
        assertThat(api.recalled("eve", now())).isFalse();

        other.recall("dan", 10 * SECOND, now());

        assertThat(api.recalled("eve", 10 * SECOND - 1)).isTrue();
        assertThat(api.recalled("eve", 10 * SECOND)).isFalse();
        assertThat(counter("bob").blockedNanos(now())).isEqualTo(20 * SECOND - now());
        assertThat(Stream.of("cat", "dan", "eve").filter(key -> other.recalled(key, now())))
                .containsExactly("cat", "dan");
    }

    @Test
    void expiredNotesMakeRoom() {
        api.recall("ann", 2 * SECOND, now());
        api.recall("bob", 10 * SECOND, now());
        api.recall("cat", 10 * SECOND, now());
        pass(SECOND);

        notes.forgetExpired(now());
        api.recall("dan", 10 * SECOND, now());

        assertThat(Stream.of("ann", "bob", "dan").filter(key -> api.recalled(key, now())))
                .containsExactly("bob", "dan");
    }
}
