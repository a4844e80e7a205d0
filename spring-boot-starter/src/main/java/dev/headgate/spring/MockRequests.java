package dev.headgate.spring;

import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Visit;
import dev.headgate.internal.http.HeldBody;
import dev.headgate.servlet.Exchanges;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.mock.web.MockHttpServletRequest;

/** Does for a request of MockMvc what the first filter cannot: it may be left out, and hears of no async completion. */
final class MockRequests {
    /** The name that MockMvc gives its dispatcher. A container's servlets all have one. */
    static final String SERVLET = "";

    private static final String UNFILTERED = MockRequests.class.getName();

    private MockRequests() {}

    /** Whether this is a request of MockMvc that has met no filter of ours. */
    static boolean isUnseen(HttpServletRequest request) {
        return request.getAttribute(Visit.ATTRIBUTE) == null && isMock(request);
    }

    static void begin(HttpLimiter limiter, HttpServletRequest request, HttpServletResponse response) {
        request.setAttribute(Visit.ATTRIBUTE, limiter.begin(Exchanges.view(request, Map.of()), response::setHeader));
        request.setAttribute(UNFILTERED, true);
        if (request instanceof MockHttpServletRequest mock) {
            request.setAttribute(HeldBody.ATTRIBUTE, (Supplier<?>)
                    () -> Objects.requireNonNullElse(mock.getContentAsByteArray(), new byte[0]));
        }
    }

    /** Ends the visit, unless a filter will. */
    static void finish(HttpServletRequest request, int status, @Nullable String location) {
        boolean resumed = request.getDispatcherType() == DispatcherType.ASYNC && isMock(request);
        if ((resumed || request.getAttribute(UNFILTERED) != null)
                && request.getAttribute(Visit.ATTRIBUTE) instanceof Visit visit) {
            visit.finish(status, location);
        }
    }

    private static boolean isMock(HttpServletRequest request) {
        return SERVLET.equals(request.getHttpServletMapping().getServletName());
    }
}
