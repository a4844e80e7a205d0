package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.internal.share.LedgerMaster;
import dev.headgate.internal.usage.Changes.Wipe;
import dev.headgate.internal.usage.Portion;
import dev.headgate.internal.usage.UsagePages;
import dev.headgate.internal.usage.UsagePages.KeyPortion;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The ledgers in Redis: a string for each key with its periods, and lists that name the keys by when their periods end.
 * A list only grows, so its pages hold each key once, and Redis frees it quickly when it expires; a hash gives neither.
 */
final class RedisLedger implements LedgerMaster {
    private static final Script DEPOSIT = Script.load("deposit.lua");
    private static final Script USAGE = Script.load("usage.lua");
    private static final int TIME_BYTES = 6;
    private static final byte RESET = 0;
    private static final byte AMOUNT = 1;

    private final Transport transport;
    private final KeyNames names;
    private final int shards;

    RedisLedger(Transport transport, KeyNames names, int shards) {
        this.transport = transport;
        this.names = names;
        this.shards = shards;
    }

    @Override
    public CompletableFuture<Long> deposit(int shard, long node, long after, Deposit deposit) {
        List<String> keys = new ArrayList<>(List.of(names.depositor(shard, node)));
        List<byte[]> args = new ArrayList<>();
        args.add(Wire.put48(ByteBuffer.allocate(3 * TIME_BYTES), deposit.number(), after, deposit.heard())
                .array());
        for (Booking booking : deposit.bookings()) {
            Account account = booking.account();
            String periods = names.periods(shard, account.ruleId(), booking.key());
            Wipe wipe = booking.wipe();
            if (wipe != null) {
                keys.addAll(List.of(periods, periods));
                args.add(
                        Wire.put48(ByteBuffer.allocate(1 + 2 * TIME_BYTES).put(RESET), wipe.position(), wipe.atMillis())
                                .array());
            }
            for (Portion portion : booking.portions()) {
                keys.add(periods);
                keys.add(names.keyList(shard, account.ruleId(), portion.endMillis() / account.perMillis()));
                args.add(amount(booking.key(), portion));
            }
        }
        return transport.eval(DEPOSIT, keys, args).thenApply(reply -> (Long) reply.get(0));
    }

    private static byte[] amount(String key, Portion portion) {
        byte[] text = key.getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(1 + Long.BYTES + 3 * TIME_BYTES + text.length)
                .put(AMOUNT)
                .putLong(portion.used());
        return Wire.put48(out, portion.startMillis(), portion.endMillis(), portion.keptMillis())
                .put(text)
                .array();
    }

    @Override
    public UsagePages read(Account account, boolean previous, long atMillis) {
        return new LedgerPages(account, previous, atMillis);
    }

    private record KeyList(int shard, String name) {}

    private final class LedgerPages implements UsagePages {
        private final String ruleId;
        private final boolean previous;
        private final long atMillis;
        private final Deque<KeyList> lists = new ArrayDeque<>();
        private long place;

        LedgerPages(Account account, boolean previous, long atMillis) {
            this.ruleId = account.ruleId();
            this.previous = previous;
            this.atMillis = atMillis;
            long per = account.perMillis();
            long longest = per + per / 8; // 31 days, or 26 hours
            long earliestEnd = previous ? atMillis - longest : atMillis;
            for (long slot = earliestEnd / per; slot <= (earliestEnd + longest) / per; slot++) {
                for (int shard = 0; shard < shards; shard++) {
                    lists.add(new KeyList(shard, names.keyList(shard, ruleId, slot)));
                }
            }
        }

        @Override
        public CompletableFuture<@Nullable List<KeyPortion>> next() {
            KeyList list = lists.peek();
            if (list == null) {
                return CompletableFuture.completedFuture(null);
            }
            List<byte[]> range = List.of(digits(place), digits(place + PAGE_KEYS - 1));
            return transport.evalPatiently(USAGE, List.of(list.name), range).thenCompose(listed -> {
                place += PAGE_KEYS;
                if (listed.size() < PAGE_KEYS) {
                    lists.remove();
                    place = 0;
                }
                return withUsage(
                        list.shard,
                        listed.stream()
                                .map(RedisLedger::listed)
                                .filter(line -> line.portion().is(previous, atMillis))
                                .toList());
            });
        }

        private CompletableFuture<@Nullable List<KeyPortion>> withUsage(int shard, List<KeyPortion> wanted) {
            if (wanted.isEmpty()) {
                return CompletableFuture.completedFuture(wanted);
            }
            List<String> keys = wanted.stream()
                    .map(line -> names.periods(shard, ruleId, line.key()))
                    .toList();
            return transport.evalPatiently(USAGE, keys, List.of()).thenApply(records -> {
                List<KeyPortion> page = new ArrayList<>();
                for (int i = 0; i < wanted.size(); i++) {
                    page.add(usage(wanted.get(i), (byte[]) records.get(i)));
                }
                return page;
            });
        }
    }

    private static KeyPortion listed(Object element) {
        ByteBuffer in = ByteBuffer.wrap((byte[]) element);
        var period = new Portion(Wire.get48(in), Wire.get48(in), Wire.get48(in), 0);
        return new KeyPortion(UTF_8.decode(in).toString(), period);
    }

    private static KeyPortion usage(KeyPortion listed, byte[] record) {
        ByteBuffer in = ByteBuffer.wrap(record).position(Math.min(record.length, 2 * TIME_BYTES));
        while (in.hasRemaining()) {
            var portion = new Portion(Wire.get48(in), Wire.get48(in), Wire.get48(in), in.getLong());
            if (portion.hasPeriodOf(listed.portion())) {
                return new KeyPortion(listed.key(), portion);
            }
        }
        throw new IllegalStateException("A key's usage is gone from Redis; set maxmemory-policy to noeviction");
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(US_ASCII);
    }
}
