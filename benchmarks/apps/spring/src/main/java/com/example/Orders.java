package com.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Orders {
    private static final int AMPLE = 2_000_000_000;

    public static void main(String[] args) {
        SpringApplication.run(Orders.class, args);
    }

    @GetMapping(path = "/orders", produces = "application/json")
    @RateLimit(name = "site", limit = AMPLE, per = "1m")
    @RateLimit(name = "endpoint", limit = AMPLE, per = "1m", by = By.ENDPOINT)
    @RateLimit(name = "tenant", limit = AMPLE, per = "1m", by = By.TENANT)
    @RateLimit(name = "user", limit = AMPLE, per = "1m", by = By.USER)
    @RateLimit(name = "ip", limit = AMPLE, per = "1m", by = By.IP)
    String list() {
        return "{\"orders\":[]}";
    }
}
