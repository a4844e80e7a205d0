package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.RateLimit;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Test;

class BeansTest {
    @Retention(RetentionPolicy.RUNTIME)
    @interface RegisterRestClient {}

    @RegisterRestClient
    interface Payments {
        @RateLimit(limit = 1, per = "1s")
        void pay();
    }

    @Test
    void aLimitOnARestClientStopsStartUp() {
        Beans beans = new Beans();
        beans.add(Payments.class);

        assertThatThrownBy(beans::check).hasMessageContainingAll("Payments", "on a REST client");
    }
}
