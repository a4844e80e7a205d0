package com.example;

import dev.headgate.Headgate;
import java.time.Duration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@SpringBootApplication
@RestController
public class Shop {
    private final Headgate headgate;

    Shop(Headgate headgate) {
        this.headgate = headgate;
    }

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @GetMapping("/orders")
    Mono<ResponseEntity<Void>> orders() {
        return Mono.fromCompletionStage(() -> headgate.acquireAsync("orders", null, Duration.ZERO))
                .map(call -> ResponseEntity.status(call.allowed() ? 200 : 429).build());
    }
}
