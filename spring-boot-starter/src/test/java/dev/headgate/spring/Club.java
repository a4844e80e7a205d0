package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import dev.headgate.servlet.RateLimitFilter;
import dev.headgate.time.FakeClock;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.authentication.configuration.AuthenticationConfiguration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AbstractAuthenticationProcessingFilter;
import org.springframework.security.web.authentication.UsernamePasswordAuthenticationFilter;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The application of the recipes. Every name is a user, with the password "right"; "boss" is staff. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class Club {
    static final SecretKey KEY = new SecretKeySpec("k".repeat(32).getBytes(UTF_8), "HmacSHA256");

    final FakeClock clock = new FakeClock();
    final List<String> checked = new CopyOnWriteArrayList<>();

    final Map<String, Supplier<Integer>> contracts = new ConcurrentHashMap<>();

    /** A user's look-up ends as this does. */
    final Map<String, CompletableFuture<Void>> lookUps = new ConcurrentHashMap<>();

    @Bean
    SecurityFilterChain security(HttpSecurity http, UserDetailsService users) throws Exception {
        return http.formLogin(Customizer.withDefaults())
                .httpBasic(Customizer.withDefaults())
                .oauth2ResourceServer(server -> server.jwt(Customizer.withDefaults()))
                .addFilterBefore(new JsonLogin(silent(users)), UsernamePasswordAuthenticationFilter.class)
                .csrf(csrf -> csrf.requireCsrfProtectionMatcher(request -> request.getHeader("X-Stale") != null))
                .exceptionHandling(handling -> handling.authenticationEntryPoint(
                                (request, response, failure) -> response.sendRedirect("/login"))
                        .accessDeniedHandler((request, response, denial) -> {
                            if (denial instanceof CsrfException) {
                                response.sendRedirect("/stale");
                            } else {
                                response.sendError(403);
                            }
                        }))
                .authorizeHttpRequests(requests -> requests.requestMatchers("/api/**")
                        .authenticated()
                        .requestMatchers("/office")
                        .hasRole("STAFF")
                        .anyRequest()
                        .permitAll())
                .build();
    }

    @Bean
    UserDetailsService users() {
        return name -> {
            checked.add(name);
            lookUps.getOrDefault(name, CompletableFuture.completedFuture(null))
                    .orTimeout(1, MINUTES)
                    .join();
            return User.withUsername(name)
                    .password("{noop}right")
                    .roles(name.equals("boss") ? "STAFF" : "MEMBER")
                    .build();
        };
    }

    @Bean
    JwtDecoder tokens() {
        return NimbusJwtDecoder.withSecretKey(KEY).build();
    }

    @Bean
    HeadgateCustomizer stoppedClock() {
        return builder -> builder.clock(clock);
    }

    @Bean
    HeadgateCustomizer customers() {
        return builder -> builder.limitFrom(
                        "contract",
                        user -> contracts.getOrDefault(user, () -> null).get())
                .anchor("billing-day", user -> 3);
    }

    /** One that publishes no events. */
    static AuthenticationManager silent(UserDetailsService users) {
        return new ProviderManager(new DaoAuthenticationProvider(users));
    }

    static final class JsonLogin extends AbstractAuthenticationProcessingFilter {
        JsonLogin(AuthenticationManager manager) {
            super("/session", manager);
            setAuthenticationFailureHandler((request, response, failure) -> response.sendRedirect("/login?error"));
        }

        @Override
        public Authentication attemptAuthentication(HttpServletRequest request, HttpServletResponse response)
                throws IOException {
            String[] given = request.getReader()
                    .readLine()
                    .replaceAll("[{}\"]|\\w+\":", "")
                    .split(",", -1);
            return getAuthenticationManager().authenticate(new UsernamePasswordAuthenticationToken(given[0], given[1]));
        }
    }

    @RestController
    static class Desk {
        private final AuthenticationManager silent;
        private final AuthenticationManager shared;

        Desk(UserDetailsService users, AuthenticationConfiguration configuration) throws Exception {
            silent = silent(users);
            shared = configuration.getAuthenticationManager();
        }

        @GetMapping({"/page", "/office", "/assets/logo", "/api/orders", "/v1/search"})
        void page() {}

        @GetMapping("/v1/completions")
        void complete(@RequestParam("tokens") int tokens, HttpServletRequest request) {
            RateLimitFilter.decision(request).settle(tokens);
        }

        @GetMapping("/v1/reports")
        void report(@RequestParam("works") boolean works, HttpServletRequest request, HttpServletResponse response) {
            if (!works) {
                RateLimitFilter.decision(request).refund();
                response.setStatus(503);
            }
        }

        @PostMapping("/thrown")
        @RateLimit(limit = 2, per = "1h", by = By.JSON + "/email", count = Count.FAILURES)
        String thrown(@RequestBody Map<String, String> body) {
            return silent.authenticate(attempt(body)).getName();
        }

        @PostMapping("/caught")
        @RateLimit(limit = 2, per = "1h", by = By.JSON + "/email", count = Count.FAILURES)
        String caught(@RequestBody Map<String, String> body) {
            try {
                return shared.authenticate(attempt(body)).getName();
            } catch (AuthenticationException e) {
                return "sorry";
            }
        }

        private static Authentication attempt(Map<String, String> body) {
            return new UsernamePasswordAuthenticationToken(body.get("email"), body.get("password"));
        }
    }
}
