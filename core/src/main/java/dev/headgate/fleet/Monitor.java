package dev.headgate.fleet;

import dev.headgate.fleet.Board.Echo;
import dev.headgate.fleet.Overview.Heard;
import dev.headgate.live.Json;
import dev.headgate.live.StoreException;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Posts this node's pulse, and reads those of the others. */
public final class Monitor {
    private final Supplier<Pulse> own;
    private final @Nullable Board board;
    private volatile Echo echo = new Echo(0, 0, 0);

    public Monitor(Supplier<Pulse> own, @Nullable Board board) {
        this.own = own;
        this.board = board;
    }

    /** Posts a pulse if there is a fleet, and later hands over the stamp of the latest stored release. */
    public void post(LongConsumer releaseStamp) {
        if (board != null) {
            Pulse pulse = own.get();
            // A failure needs no handling: the next period repeats it, and the breaker reports an outage.
            var unused = board.post(pulse.node().id(), Json.write(pulse)).thenAccept(answer -> {
                echo = answer;
                releaseStamp.accept(answer.releaseStamp());
            });
        }
    }

    /** The last answer to a pulse. */
    public Echo echo() {
        return echo;
    }

    /** Waits for the master. If that fails, the result shows this node alone and says why. */
    public Overview overview() {
        Pulse mine = own.get();
        try {
            return Overview.of(
                    mine, board == null ? List.of() : others(board, mine.node().id()), null);
        } catch (StoreException e) {
            return Overview.of(mine, List.of(), e.getMessage());
        }
    }

    private static List<Heard> others(Board board, String id) {
        return StoreException.await(board.postings()).stream()
                .flatMap(posting -> Json.readAll(List.of(posting.pulse()), Pulse.class).stream()
                        .map(pulse -> new Heard(pulse, posting.ageMillis())))
                .filter(heard -> !heard.pulse().node().id().equals(id))
                .toList();
    }
}
