package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.monitoring.Board;
import dev.headgate.internal.share.Beat;
import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.LedgerMaster;
import dev.headgate.internal.share.Marks;
import dev.headgate.internal.share.Master;
import dev.headgate.internal.share.Notice;
import dev.headgate.internal.share.Report;
import dev.headgate.internal.share.Sender;
import dev.headgate.internal.share.Totals;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The master as two Lua scripts. This class only carries messages to them and back; the logic is theirs. */
public final class RedisMaster implements Master, Census.Exchange, Board.Keeper {
    private static final Script BEAT = Script.load("shard.lua", "beat.lua");
    private static final Script REPORT =
            Script.load("shard.lua", "record.lua", "bucket.lua", "refusal.lua", "fair.lua", "allot.lua", "report.lua");

    private final RedisSettings settings;
    private final int shards;
    private final Transport transport;
    private final KeyNames names;
    private final EntryPacker packer = new EntryPacker();

    /** Creates a master of up to 16 shards, which owns the transport. */
    public RedisMaster(RedisSettings settings, int shards, Transport transport) {
        this.settings = settings;
        this.shards = shards;
        this.transport = transport;
        this.names = new KeyNames(settings.namespace());
    }

    @Override
    public int shards() {
        return shards;
    }

    @Override
    public CompletableFuture<Void> listen(Consumer<Notice> listener, Consumer<Totals> totals) {
        transport.subscribe(names.totalsChannel(), message -> totals.accept(Wire.totals(message)));
        transport.subscribe(names.channel(), message -> listener.accept(Wire.notice(message)));
        return transport.ready();
    }

    @Override
    public CompletableFuture<Beat.Roster> beat(Beat beat) {
        List<byte[]> args = firstArgs(beat.sender());
        args.add(Wire.beat(beat));
        return transport.eval(BEAT, names.ofShard(beat.sender().shard()), args).thenApply(RedisMaster::beatReply);
    }

    private static Beat.Roster beatReply(List<Object> reply) {
        return new Beat.Roster(
                number(reply, 0),
                number(reply, 1),
                (int) number(reply, 2),
                (int) number(reply, 3),
                number(reply, 4) == 1,
                number(reply, 5),
                number(reply, 6) == 1,
                ((List<?>) reply.get(7))
                        .stream().map(packed -> Wire.notice((byte[]) packed)).toList());
    }

    @Override
    public CompletableFuture<Report.Receipt> report(Report report) {
        Sender sender = report.sender();
        List<String> keys = new ArrayList<>(names.ofShard(sender.shard()));
        int firstRecord = keys.size();
        List<byte[]> args = firstArgs(sender);
        args.add(packer.pack(report));
        for (Report.Entry entry : report.entries()) {
            keys.add(names.record(sender.shard(), entry.name()));
        }
        for (Notice notice : report.notices()) {
            keys.add(names.record(sender.shard(), notice.name()));
            args.add(Wire.notice(notice));
        }
        for (int i = 0; i < report.entries().size(); i++) {
            if (!report.entries().get(i).ask().isNothing()) {
                keys.add(KeyNames.arrivals(keys.get(firstRecord + i)));
            }
        }
        return transport
                .eval(REPORT, keys, args)
                .thenApply(reply -> new Report.Receipt(
                        number(reply, 0) == 1,
                        number(reply, 1),
                        Wire.grants((byte[]) reply.get(2)),
                        Wire.figures((byte[]) reply.get(3), report.entries().size())));
    }

    @Override
    public CompletableFuture<List<List<Census.Row>>> census(Census.Post post) {
        return CensusScript.run(transport, names, post);
    }

    private List<byte[]> firstArgs(Sender sender) {
        return new ArrayList<>(List.of(names.channel().getBytes(UTF_8), Wire.sender(sender, settings)));
    }

    private static long number(List<Object> reply, int index) {
        return (Long) reply.get(index);
    }

    @Override
    public @Nullable String problem() {
        return transport.problem();
    }

    @Override
    public Marks marks() {
        return new RedisMarks(transport, names);
    }

    @Override
    public Board board() {
        return new RedisBoard(settings, transport, names);
    }

    @Override
    public LedgerMaster ledgers() {
        return new RedisLedger(transport, names, shards);
    }

    @Override
    public Store store() {
        return new RedisStore(transport, names);
    }

    @Override
    public void close() {
        transport.close();
    }
}
