package dev.headgate.spring;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Priority;
import dev.headgate.annotations.RateLimit;
import dev.headgate.decision.Decision;
import dev.headgate.http.Reply;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springdoc.core.models.GroupedOpenApi;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.UrlBasedCorsConfigurationSource;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** The application under test. Every name is a user, with the password "secret". */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class Shop {
    static final String ORIGIN = "https://app.example";

    final AtomicInteger passwordChecks = new AtomicInteger();

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        return http.httpBasic(Customizer.withDefaults())
                .cors(Customizer.withDefaults())
                .csrf(csrf -> csrf.ignoringRequestMatchers("/letters"))
                .authorizeHttpRequests(requests -> requests.requestMatchers("/orders/**", "/vault", "/door")
                        .authenticated()
                        .anyRequest()
                        .permitAll())
                .build();
    }

    @Bean
    UserDetailsService users() {
        return name -> {
            passwordChecks.incrementAndGet();
            return User.withUsername(name).password("{noop}secret").build();
        };
    }

    @Bean
    UrlBasedCorsConfigurationSource corsConfigurationSource() {
        var cors = new CorsConfiguration();
        cors.setAllowedOrigins(List.of(ORIGIN));
        var source = new UrlBasedCorsConfigurationSource();
        source.registerCorsConfiguration("/door", cors);
        return source;
    }

    @Bean
    HeadgateCustomizer extensions() {
        return builder -> builder.dimension("colour", request -> request.query("colour"))
                .fallback("cached", rejection -> Reply.of(200, "text/plain", "stale"));
    }

    @Bean
    ServletRegistrationBean<HttpServlet> legacy() {
        return new ServletRegistrationBean<>(new Legacy(), "/legacy");
    }

    @Bean
    @Lazy
    Catalogue catalogue() {
        return (Catalogue) new ProxyFactory(new Books()).getProxy();
    }

    @Bean
    GroupedOpenApi baskets() {
        return GroupedOpenApi.builder()
                .group("baskets")
                .pathsToMatch("/basket/*")
                .build();
    }

    static class Legacy extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
    }

    @RestController
    interface Catalogue {
        @GetMapping("/catalogue/list")
        @RateLimit(limit = 1, per = "1h")
        String list();

        @GetMapping("/catalogue/search")
        String search();
    }

    static class Books implements Catalogue {
        @Override
        public String list() {
            return "list";
        }

        @Override
        @RateLimit(limit = 1, per = "1h")
        public String search() {
            return "found";
        }
    }

    /** Its scope puts it behind a generated subclass. */
    @RestController
    @RequestScope
    @RateLimit(limit = 2, per = "1h")
    static class Basket {
        @GetMapping("/basket/a")
        void first() {}

        @GetMapping("/basket/b")
        void second() {}
    }

    @RestController
    static class Counter {
        final BlockingQueue<DeferredResult<String>> exports = new LinkedBlockingQueue<>();

        @GetMapping("/orders/mine")
        @RateLimit(name = "user", limit = 1, per = "1h", by = By.USER)
        void orders() {}

        @GetMapping("/vault")
        @RateLimit(limit = 2, per = "1h", by = By.IP, count = Count.FAILURES)
        void vault() {}

        @GetMapping("/pin/{pin}")
        @RateLimit(limit = 1, per = "1h", count = Count.FAILURES, ban = "1d")
        void pin(@PathVariable("pin") String pin, HttpServletResponse response) {
            response.setStatus(pin.equals("1234") ? 200 : 403);
        }

        @GetMapping({"/door", "/each/a"})
        void plain() {}

        @GetMapping("/each/b")
        void other() {}

        @CrossOrigin(ORIGIN)
        @GetMapping("/widget")
        @RateLimit(limit = 1, per = "1h", by = By.IP)
        void widget() {}

        @GetMapping("/items/{id}")
        @RateLimit(name = "item", limit = 1, per = "1h", by = "path:id")
        void item() {}

        @GetMapping("/alias")
        ModelAndView alias() {
            return new ModelAndView("forward:/items/aliased");
        }

        @GetMapping("/paint")
        @RateLimit(limit = 1, per = "1h", by = "colour", fallback = "cached")
        String paint() {
            return "fresh";
        }

        @PutMapping("/letters")
        @RateLimit(limit = 1, per = "1h", by = By.JSON + "/to")
        String letter(@RequestBody String body) {
            return body;
        }

        @GetMapping("/completion")
        @RateLimit(name = "tokens", limit = 1000, per = "1h", cost = 100)
        StreamingResponseBody completion(Decision decision) {
            return out -> {
                out.flush();
                decision.settle(450);
            };
        }

        @GetMapping("/stock")
        @RateLimit(
                name = "stock",
                algorithm = Algorithm.ADAPTIVE,
                priority = @RateLimit.Priorities,
                priorityClass = Priority.LOW)
        DeferredResult<String> stock() {
            var result = new DeferredResult<String>();
            result.setErrorResult(new ResponseStatusException(HttpStatus.BAD_GATEWAY));
            return result;
        }

        @GetMapping("/documented")
        @RateLimit(limit = 1, per = "1h")
        @ApiResponse(
                responseCode = "429",
                description = "Slow down",
                headers = @Header(name = "retry-after", description = "Ours"))
        void documented() {}

        @GetMapping("/watched")
        @RateLimit(name = "watched", limit = 1, per = "1h")
        void watched() {}

        @GetMapping("/report")
        @RateLimit(algorithm = Algorithm.ADAPTIVE)
        void report() {}

        @GetMapping("/raised")
        @RateLimit(name = "raised", limit = 1, per = "1h")
        void raised() {}

        @GetMapping("/export")
        @RateLimit(name = "export", limit = 1, algorithm = Algorithm.CONCURRENCY)
        DeferredResult<String> export() {
            var result = new DeferredResult<String>(120_000L);
            exports.add(result);
            return result;
        }
    }
}
