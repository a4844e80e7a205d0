package dev.headgate.internal.http;

import dev.headgate.http.Endpoint;
import dev.headgate.internal.engine.Chain;
import dev.headgate.rule.Rule;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of a {@link Route} that are decided together. Their conditions say which of them make a request's chain. */
final class Leg {
    /** Clients choose which conditions they meet, so there must be a bound on the chains that are kept. */
    private static final int MOST_CHAINS = 4_096;

    final boolean byAddress;

    /** The route that remains afterwards. */
    final Route next;

    private final List<Bound> certain;
    private final List<Bound> conditional;
    private final Function<List<Bound>, Chain<ClientRequest>> linker;
    private final @Nullable Chain<ClientRequest> usual;
    private final @Nullable ConditionIndex index;
    private final boolean asksForUser;
    private final Map<BitSet, Chain<ClientRequest>> chains = new ConcurrentHashMap<>(2);

    Leg(List<Bound> rules, @Nullable Endpoint endpoint, boolean byAddress, Route next) {
        this.byAddress = byAddress;
        this.next = next;
        certain = rules.stream().filter(bound -> !bound.rule().hasConditions()).toList();
        conditional =
                rules.stream().filter(bound -> bound.rule().hasConditions()).toList();
        linker = bound -> next.routes().chain(bound, endpoint);
        usual = certain.isEmpty() ? null : linker.apply(certain);
        index = conditional.isEmpty() ? null : next.routes().conditions(conditional);
        asksForUser = conditional.stream().anyMatch(bound -> bound.rule().asksWhoTheUserIs());
    }

    /** Returns null if no rule applies. */
    @Nullable
    Chain<ClientRequest> chain(ClientRequest request) {
        BitSet met = index == null ? null : index.select(request);
        if (met == null) {
            return usual;
        }
        Chain<ClientRequest> chain = chains.get(met);
        if (chain == null) {
            if (chains.size() >= MOST_CHAINS) {
                chains.clear();
            }
            chain = linker.apply(Stream.concat(certain.stream(), met.stream().mapToObj(conditional::get))
                    .toList());
            chains.put(met, chain);
        }
        return chain;
    }

    /** The same without asking who the user is, and so with only the rules that are sure to apply. */
    @Nullable
    Chain<ClientRequest> earlyChain(ClientRequest request) {
        return asksForUser ? usual : chain(request);
    }

    Stream<Rule> leftOut(ClientRequest request) {
        BitSet met = index == null ? null : index.select(request);
        return IntStream.range(0, conditional.size())
                .filter(i -> met == null || !met.get(i))
                .mapToObj(i -> conditional.get(i).rule());
    }
}
