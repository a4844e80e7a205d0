package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.httpBasic;
import static org.springframework.security.test.web.servlet.setup.SecurityMockMvcConfigurers.springSecurity;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.setup.MockMvcBuilders.webAppContextSetup;

import dev.headgate.Headgate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.RequestBuilder;
import org.springframework.test.web.servlet.request.ConfigurableSmartRequestBuilder;
import org.springframework.web.context.WebApplicationContext;

/**
 * The shop as its own tests would see it, by each way of making a MockMvc. The last two share a context.
 */
class MockMvcTest {
    /** The annotation stands for Boot 3 and for Boot 4. The JVM passes over the one that it lacks. */
    @Nested
    @WebMvcTest
    @org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest
    @TestPropertySource(properties = {"headgate.redis.namespace=shop", "headgate.redis.master=${SET_IN_PRODUCTION}"})
    class InASlice extends Secured {
        @Override
        MockMvc mockMvc() {
            return context.getBean(MockMvc.class);
        }

        @Test
        void theApplicationsRedisIsLeftOut() {
            assertThat(headgate.settings().redis()).isNull();
        }
    }

    @Nested
    @SpringBootTest
    class ByHandWithSecurity extends Secured {
        @Override
        MockMvc mockMvc() {
            return webAppContextSetup(context).apply(springSecurity()).build();
        }
    }

    @Nested
    @SpringBootTest
    class ByHandWithoutFilters extends Suite {
        @Override
        MockMvc mockMvc() {
            return webAppContextSetup(context).build();
        }
    }

    abstract static class Secured extends Suite {
        @Test
        void eachUserHasALimit() throws Exception {
            RequestBuilder ann = signedIn("/orders/mine", "ann", "secret");

            assertThat(statuses(ann, ann, signedIn("/orders/mine", "bob", "secret")))
                    .containsExactly(200, 429, 200);
        }

        @Test
        void whatSecurityAnswersItselfIsLimited() throws Exception {
            RequestBuilder right = signedIn("/vault", "eve", "secret");
            RequestBuilder wrong = signedIn("/vault", "eve", "guess");

            assertThat(statuses(right, right, right, wrong, wrong, right))
                    .containsExactly(200, 200, 200, 401, 401, 429);
            assertThat(statuses("/door", "/door")).containsExactly(401, 429);
        }

        /** Through the interface, because the class's own method has another signature in Spring 7. */
        private static RequestBuilder signedIn(String path, String user, String password) {
            ConfigurableSmartRequestBuilder<?> request = get(path);
            return request.with(httpBasic(user, password));
        }
    }

    @ContextConfiguration(classes = Shop.class)
    @TestPropertySource(properties = "spring.config.name=shop")
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Suite {
        @Autowired
        WebApplicationContext context;

        @Autowired
        Headgate headgate;

        @Autowired
        HeadgateTester limits;

        private MockMvc mvc;

        abstract MockMvc mockMvc();

        @BeforeAll
        void theLastClassHasLeftNothing() throws Exception {
            mvc = mockMvc();
            assertThat(statuses("/items/marker")).containsExactly(200);
        }

        @BeforeEach
        void leaveSomething() throws Exception {
            assertThat(statuses("/items/marker")).containsExactly(200);
        }

        @RepeatedTest(2)
        void anAnnotationRejectsAsInTheApplication() throws Exception {
            assertThat(send(get("/items/1")).getHeader("RateLimit-Policy")).isEqualTo("\"item\";q=1;w=3600");

            MockHttpServletResponse rejected = send(get("/items/1"));

            assertThat(rejected.getStatus()).isEqualTo(429);
            assertThat(rejected.getHeader("Retry-After")).isNotNull();
            assertThat(rejected.getContentAsString()).contains("\"violated-policies\":[\"item\"]");
            limits.advance(Duration.ofHours(1));
            assertThat(statuses("/items/1", "/items/1")).containsExactly(200, 429);
        }

        @Test
        void aRuleAndTheControllerBothReadTheBody() throws Exception {
            assertThat(statuses(letter("ann"), letter("ann"), letter("bob"))).containsExactly(200, 429, 200);
        }

        private static RequestBuilder letter(String to) {
            return servlets -> {
                var request = new MockHttpServletRequest(servlets, "PUT", "/letters");
                request.setContentType("application/json");
                request.setContent(("{\"to\":\"" + to + "\"}").getBytes(UTF_8));
                return request;
            };
        }

        @Test
        void pathRulesAndOverridesApply() throws Exception {
            assertThat(statuses("/each/a", "/each/b", "/each/a")).containsExactly(200, 200, 429);
            assertThat(statuses("/nowhere/a", "/nowhere/b")).containsExactly(404, 429);
            assertThat(statuses("/raised", "/raised", "/raised")).containsExactly(200, 200, 429);
        }

        @Test
        void aDirectCallSpendsALimitAtOnce() throws Exception {
            assertThat(headgate.tryAcquire("raised", null, 2).allowed()).isTrue();

            assertThat(statuses("/raised")).containsExactly(429);
        }

        @Test
        void onlyFailuresCountAndTheirBanLastsUntilTimeIsMoved() throws Exception {
            assertThat(statuses("/pin/1234", "/pin/1234", "/pin/0", "/pin/1234"))
                    .containsExactly(200, 200, 403, 429);

            limits.advance(Duration.ofHours(23));
            assertThat(statuses("/pin/1234")).containsExactly(429);
            limits.advance(Duration.ofHours(1));
            assertThat(statuses("/pin/1234")).containsExactly(200);
            assertThatIllegalArgumentException().isThrownBy(() -> limits.advance(Duration.ofHours(-1)));
        }

        @Test
        void aResetLiftsLimitsAndBans() throws Exception {
            assertThat(statuses("/pin/0", "/pin/0", "/widget", "/widget")).containsExactly(403, 429, 200, 429);

            limits.reset();

            assertThat(statuses("/pin/1234", "/widget")).containsExactly(200, 200);
        }

        @Test
        void movingTimeEndsAWait() {
            headgate.tryAcquire("item", "queued");
            var waiting =
                    headgate.acquireAsync("item", "queued", Duration.ofHours(2)).toCompletableFuture();
            assertThat(waiting).isNotDone();

            limits.advance(Duration.ofMinutes(61));

            await().atMost(Duration.ofMinutes(1)).until(waiting::isDone);
            assertThat(waiting.join().allowed()).isTrue();
        }

        @Test
        void aPermitIsHeldUntilTheAsyncDispatch() throws Exception {
            MvcResult slow = mvc.perform(get("/export")).andReturn();
            assertThat(statuses("/export")).containsExactly(429);

            context.getBean(Shop.Counter.class).exports.remove().setResult("done");

            assertThat(send(asyncDispatch(slow)).getContentAsString()).isEqualTo("done");
            assertThat(headgate.quota("export").remaining()).isEqualTo(1);
        }

        List<Integer> statuses(String... paths) throws Exception {
            return statuses(List.of(paths).stream().map(path -> get(path)).toArray(RequestBuilder[]::new));
        }

        List<Integer> statuses(RequestBuilder... requests) throws Exception {
            List<Integer> statuses = new ArrayList<>();
            for (RequestBuilder request : requests) {
                statuses.add(send(request).getStatus());
            }
            return statuses;
        }

        private MockHttpServletResponse send(RequestBuilder request) throws Exception {
            return mvc.perform(request).andReturn().getResponse();
        }
    }
}
