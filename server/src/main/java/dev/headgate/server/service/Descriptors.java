package dev.headgate.server.service;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Mode;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Sightings;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The descriptors of a call from Envoy, read into a bundle that is still to be decided. One that selects no rule is
 * passed over: failing the call would let its request past all the others.
 *
 * <p>Envoy checks a budget with 0 hits, and charges it when the response is done. The second call looks like any other,
 * so it is decided first, and counted after all if it is refused and may be such a charge.
 */
final class Descriptors {
    private static final int MOST = 1024;

    /** @param stated whether Envoy gave the hits, and they are not just the one request */
    private record DescribedCall(int descriptor, Selection selection, long hits, boolean stated) {}

    private final Catalog catalog;
    private final Sightings budgets;
    private final Bundle bundle = new Bundle();
    private final List<DescribedCall> calls = new ArrayList<>();

    /** A descriptor may select several rules. Its calls start here, and end where the next one's start. */
    private final int[] firstCall;

    /**
     * @param budgets the names of the rules that any server has seen checked with 0 hits, which this adds to
     * @param onUnknown is told why a descriptor selects no rule
     */
    Descriptors(RateLimitRequest request, Catalog catalog, Sightings budgets, Consumer<String> onUnknown) {
        int count = request.getDescriptorsCount();
        if (request.getDomain().isEmpty()) {
            throw Refused.malformed("domain must not be empty");
        }
        if (count < 1 || count > MOST) {
            throw Refused.malformed("A call takes 1 to " + MOST + " descriptors, not " + count);
        }
        this.catalog = catalog;
        this.budgets = budgets;
        this.firstCall = new int[count + 1];
        List<DescribedCall> selected = new ArrayList<>();
        Set<String> replaced = new HashSet<>();
        for (int i = 0; i < count; i++) {
            try {
                for (Selection selection : Selection.of(request.getDomain(), request.getDescriptors(i), catalog)) {
                    catalog.check(selection.rule(), selection.values());
                    selected.add(call(request, i, selection));
                    replaced.addAll(selection.replaces());
                }
            } catch (Refused e) {
                onUnknown.accept("descriptors[" + i + "] in the domain " + Words.quote(request.getDomain()) + ": "
                        + e.getMessage());
            }
        }
        for (DescribedCall call : selected) {
            Rule rule = call.selection.rule();
            if (replaced.contains(rule.name())) {
                continue;
            }
            if (Selection.refunds(request.getDescriptors(call.descriptor))) {
                if (call.hits != 0) {
                    done(call).giveBack();
                }
            } else if (isShadowCharge(call)) {
                done(call).record();
            } else {
                add(bundle, call);
                calls.add(call);
                firstCall[call.descriptor + 1]++;
            }
        }
        for (int i = 0; i < count; i++) {
            firstCall[i + 1] += firstCall[i];
        }
    }

    private static DescribedCall call(RateLimitRequest request, int index, Selection selection) {
        RateLimitDescriptor descriptor = request.getDescriptors(index);
        if (descriptor.hasHitsAddend()) {
            // The field is unsigned.
            long own = descriptor.getHitsAddend().getValue();
            return new DescribedCall(index, selection, own < 0 ? Long.MAX_VALUE : own, own != 0);
        }
        long hits = Integer.toUnsignedLong(request.getHitsAddend());
        return new DescribedCall(index, selection, hits == 0 ? Chain.RULE_COST : hits, hits > 1);
    }

    /** A check asks for room for one hit, which it gives back. */
    private void add(Bundle to, DescribedCall call) {
        Selection selection = call.selection;
        if (call.hits == 0) {
            budgets.see(selection.rule().name());
        }
        catalog.calls().add(to, selection.rule(), selection.values(), call.hits == 0 ? 1 : call.hits);
        if (selection.limit() != null) {
            to.limitLast(selection.limit());
        }
    }

    /** Null if no descriptor is limited. */
    @Nullable
    Bundle bundle() {
        return calls.isEmpty() ? null : bundle;
    }

    void admitted() {
        for (int i = 0; i < calls.size(); i++) {
            if (calls.get(i).hits == 0) {
                bundle.refund(i, 1);
            }
        }
    }

    /** The call was refused, or Envoy gave up waiting. */
    void notAdmitted() {
        for (DescribedCall call : calls) {
            if (call.stated && countsAllHits(call.selection)) {
                done(call).record();
            } else if (call.stated) {
                budgets.ifSeen(call.selection.rule().name(), done(call)::record);
            }
        }
    }

    private Bundle done(DescribedCall call) {
        Bundle done = Bundle.ofWorkDone();
        try {
            add(done, call);
        } catch (IllegalArgumentException lacksItsKey) {
            // There is nobody to charge.
        }
        return done;
    }

    /**
     * envoyproxy/ratelimit counts all hits, in fixed windows. In a sliding one, that would never let a client back in
     * that retries a request whose cost is known beforehand.
     */
    private static boolean countsAllHits(Selection selection) {
        return selection.rule().algorithm() == Algorithm.FIXED_WINDOW
                && (selection.limit() != null || EnvoyMatch.of(selection.rule()) != null);
    }

    /** A shadow rule refuses no call, and so would drop a charge that does not fit. */
    private boolean isShadowCharge(DescribedCall call) {
        Rule rule = call.selection.rule();
        if (rule.mode() != Mode.SHADOW || !call.stated) {
            return false;
        }
        budgets.ifSeen(rule.name(), () -> {}); // so that this server knows for the next one
        return budgets.isSeen(rule.name());
    }

    /** How a descriptor stands under the tightest of its rules. */
    Bundle.@Nullable Result result(int descriptor) {
        return bundle.result(firstCall[descriptor], firstCall[descriptor + 1]);
    }
}
