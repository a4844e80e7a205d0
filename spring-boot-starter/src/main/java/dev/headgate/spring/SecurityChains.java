package dev.headgate.spring;

import dev.headgate.http.Visit;
import dev.headgate.internal.http.RequestVisit;
import dev.headgate.servlet.Exchanges;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.authentication.AbstractAuthenticationProcessingFilter;
import org.springframework.security.web.authentication.AuthenticationFailureHandler;
import org.springframework.util.ReflectionUtils;

/**
 * Learns inside Spring Security's chains what their answers do not tell: how a login has ended, and who was turned away.
 * Events alone would not do, since a {@code ProviderManager} that the application has built publishes none.
 */
final class SecurityChains implements BeanPostProcessor {
    /** The request attribute with the exception of a failed authentication. */
    static final String FAILURE = "dev.headgate.spring.failure";

    /** Set once a login has failed for good. A forward to the form may then authenticate someone else. */
    static final String REFUSED = "dev.headgate.spring.refused";

    private static final String PASSED = "dev.headgate.spring.passed";

    private interface Watch {
        void around(RequestVisit visit, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException;
    }

    private record HeadgateWatchFilter(Watch watch) implements Filter {
        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            if (request.getDispatcherType() == DispatcherType.REQUEST
                    && request.getAttribute(Visit.ATTRIBUTE) instanceof RequestVisit visit) {
                watch.around(visit, (HttpServletRequest) request, (HttpServletResponse) response, chain);
            } else {
                chain.doFilter(request, response);
            }
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultSecurityFilterChain chain
                && !chain.getFilters().isEmpty()) {
            List<Filter> filters = chain.getFilters();
            filters.forEach(SecurityChains::hearFailures);
            insertAfter("SecurityContext(Holder|Persistence)Filter", filters, SecurityChains::judge);
            insertAfter("SecurityContextHolderAwareRequestFilter", filters, SecurityChains::chargeTurnedAway);
            filters.add(new HeadgateWatchFilter((visit, request, response, rest) -> pass(request, response, rest)));
        }
        return bean;
    }

    /** Without such a filter, it goes first. */
    private static void insertAfter(String className, List<Filter> filters, Watch watch) {
        int at = filters.size();
        while (at > 0 && !filters.get(at - 1).getClass().getSimpleName().matches(className)) {
            at--;
        }
        filters.add(at, new HeadgateWatchFilter(watch));
    }

    private static void hearFailures(Filter filter) {
        if (filter instanceof AbstractAuthenticationProcessingFilter login) {
            Method getter = Objects.requireNonNull(
                    ReflectionUtils.findMethod(AbstractAuthenticationProcessingFilter.class, "getFailureHandler"));
            ReflectionUtils.makeAccessible(getter);
            var own =
                    (AuthenticationFailureHandler) Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, login));
            login.setAuthenticationFailureHandler((request, response, failure) -> {
                request.setAttribute(FAILURE, failure);
                request.setAttribute(REFUSED, true);
                own.onAuthenticationFailure(request, response, failure);
            });
        }
    }

    private static void judge(
            RequestVisit visit, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        // Asking for the user may load the session.
        boolean counted = visit.needsFinish();
        Authentication before = counted ? user() : null;
        try {
            chain.doFilter(request, response);
        } finally {
            Object failure = request.getAttribute(FAILURE);
            if (failure instanceof AuthenticationServiceException) {
                visit.excuse();
            } else if (failure != null) {
                visit.fail();
            } else if (counted
                    && request.getAttribute(PASSED) == null
                    && HttpStatus.Series.resolve(response.getStatus()) == HttpStatus.Series.REDIRECTION
                    && (user() == null || Objects.equals(user(), before))) {
                // Sent elsewhere with no password checked, as for a stale session or CSRF token.
                visit.doubt();
            }
        }
    }

    /** Further out, a request that was denied access would pass for an anonymous one. */
    private static void chargeTurnedAway(
            RequestVisit visit, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        chain.doFilter(request, response);
        if (visit.isOpen() && !request.isAsyncStarted()) {
            Exchanges.answerUnreached(visit, request, response);
        }
    }

    private static void pass(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        request.setAttribute(PASSED, true);
        try {
            chain.doFilter(request, response);
        } catch (ServletException | RuntimeException e) {
            if ((e instanceof ServletException ? e.getCause() : e) instanceof AuthenticationException failure) {
                request.setAttribute(FAILURE, failure);
            }
            throw e;
        }
    }

    private static @Nullable Authentication user() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return user instanceof AnonymousAuthenticationToken ? null : user;
    }
}
