package dev.headgate.spring;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/** Asks Spring which handler a request will reach, and leaves the request as it was. */
final class Lookahead {
    /** Not before the first request: filters are made before the mappings can be. */
    private final Supplier<List<HandlerMapping>> mappings;

    Lookahead(ListableBeanFactory beans) {
        mappings = SingletonSupplier.of(() ->
                beans.getBeanProvider(HandlerMapping.class).orderedStream().toList());
    }

    @Nullable
    HandlerExecutionChain find(HttpServletRequest request) {
        var scratch = new OwnAttributes(request);
        try {
            ServletRequestPathUtils.parseAndCache(scratch);
            for (HandlerMapping mapping : mappings.get()) {
                HandlerExecutionChain chain = mapping.getHandler(scratch);
                if (chain != null) {
                    return chain;
                }
            }
            return null;
        } catch (Exception refused) {
            // A wrong method or media type, say. The dispatcher will find the same, and answer.
            return null;
        }
    }

    private static final class OwnAttributes extends HttpServletRequestWrapper {
        private final Map<String, @Nullable Object> changed = new HashMap<>();

        OwnAttributes(HttpServletRequest request) {
            super(request);
        }

        @Override
        public @Nullable Object getAttribute(String name) {
            return changed.containsKey(name) ? changed.get(name) : super.getAttribute(name);
        }

        @Override
        public void setAttribute(String name, @Nullable Object value) {
            changed.put(name, value);
        }

        @Override
        public void removeAttribute(String name) {
            changed.put(name, null);
        }
    }
}
