<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
  <Lexicon id="sample" label="Sample lexicon" language="en" email="" license="MIT" version="1">
    <LexicalEntry id="w-building"><Lemma writtenForm="building" partOfSpeech="n"/><Sense id="s-building" synset="c-building"/></LexicalEntry>
    <LexicalEntry id="w-house"><Lemma writtenForm="house" partOfSpeech="n"/><Sense id="s-house" synset="c-house"/></LexicalEntry>
    <LexicalEntry id="w-home"><Lemma writtenForm="home" partOfSpeech="n"/><Sense id="s-home" synset="c-house"/></LexicalEntry>
    <LexicalEntry id="w-flat"><Lemma writtenForm="flat" partOfSpeech="n"/><Sense id="s-flat" synset="c-flat"/></LexicalEntry>
    <LexicalEntry id="w-apartment"><Lemma writtenForm="apartment" partOfSpeech="n"/><Sense id="s-apartment" synset="c-flat"/></LexicalEntry>
    <LexicalEntry id="w-hotel"><Lemma writtenForm="hotel" partOfSpeech="n"/><Sense id="s-hotel" synset="c-hotel"/></LexicalEntry>
    <LexicalEntry id="w-school"><Lemma writtenForm="school" partOfSpeech="n"/><Sense id="s-school" synset="c-school"/></LexicalEntry>
    <LexicalEntry id="w-office"><Lemma writtenForm="office" partOfSpeech="n"/><Sense id="s-office" synset="c-office"/></LexicalEntry>
    <LexicalEntry id="w-shop"><Lemma writtenForm="shop" partOfSpeech="n"/><Sense id="s-shop" synset="c-shop"/></LexicalEntry>
    <LexicalEntry id="w-room"><Lemma writtenForm="room" partOfSpeech="n"/><Sense id="s-room" synset="c-room"/></LexicalEntry>
    <LexicalEntry id="w-kitchen"><Lemma writtenForm="kitchen" partOfSpeech="n"/><Sense id="s-kitchen" synset="c-kitchen"/></LexicalEntry>
    <LexicalEntry id="w-bathroom"><Lemma writtenForm="bathroom" partOfSpeech="n"/><Sense id="s-bathroom" synset="c-bathroom"/></LexicalEntry>
    <LexicalEntry id="w-hall"><Lemma writtenForm="hall" partOfSpeech="n"/><Sense id="s-hall" synset="c-hall"/></LexicalEntry>
    <LexicalEntry id="w-building_part"><Lemma writtenForm="building part" partOfSpeech="n"/><Sense id="s-building_part" synset="c-building_part"/></LexicalEntry>
    <LexicalEntry id="w-roof"><Lemma writtenForm="roof" partOfSpeech="n"/><Sense id="s-roof" synset="c-roof"/></LexicalEntry>
    <LexicalEntry id="w-door"><Lemma writtenForm="door" partOfSpeech="n"/><Sense id="s-door" synset="c-door"/></LexicalEntry>
    <LexicalEntry id="w-window"><Lemma writtenForm="window" partOfSpeech="n"/><Sense id="s-window" synset="c-window"/></LexicalEntry>
    <LexicalEntry id="w-wall"><Lemma writtenForm="wall" partOfSpeech="n"/><Sense id="s-wall" synset="c-wall"/></LexicalEntry>
    <LexicalEntry id="w-floor"><Lemma writtenForm="floor" partOfSpeech="n"/><Sense id="s-floor" synset="c-floor"/></LexicalEntry>
    <LexicalEntry id="w-vehicle"><Lemma writtenForm="vehicle" partOfSpeech="n"/><Sense id="s-vehicle" synset="c-vehicle"/></LexicalEntry>
    <LexicalEntry id="w-car"><Lemma writtenForm="car" partOfSpeech="n"/><Sense id="s-car" synset="c-car"/></LexicalEntry>
    <LexicalEntry id="w-automobile"><Lemma writtenForm="automobile" partOfSpeech="n"/><Sense id="s-automobile" synset="c-car"/></LexicalEntry>
    <LexicalEntry id="w-bus"><Lemma writtenForm="bus" partOfSpeech="n"/><Sense id="s-bus" synset="c-bus"/></LexicalEntry>
    <LexicalEntry id="w-train"><Lemma writtenForm="train" partOfSpeech="n"/><Sense id="s-train" synset="c-train"/></LexicalEntry>
    <LexicalEntry id="w-bicycle"><Lemma writtenForm="bicycle" partOfSpeech="n"/><Sense id="s-bicycle" synset="c-bicycle"/></LexicalEntry>
    <LexicalEntry id="w-bike"><Lemma writtenForm="bike" partOfSpeech="n"/><Sense id="s-bike" synset="c-bicycle"/></LexicalEntry>
    <LexicalEntry id="w-boat"><Lemma writtenForm="boat" partOfSpeech="n"/><Sense id="s-boat" synset="c-boat"/></LexicalEntry>
    <LexicalEntry id="w-vehicle_part"><Lemma writtenForm="vehicle part" partOfSpeech="n"/><Sense id="s-vehicle_part" synset="c-vehicle_part"/></LexicalEntry>
    <LexicalEntry id="w-engine"><Lemma writtenForm="engine" partOfSpeech="n"/><Sense id="s-engine" synset="c-engine"/></LexicalEntry>
    <LexicalEntry id="w-motor"><Lemma writtenForm="motor" partOfSpeech="n"/><Sense id="s-motor" synset="c-engine"/></LexicalEntry>
    <LexicalEntry id="w-wheel"><Lemma writtenForm="wheel" partOfSpeech="n"/><Sense id="s-wheel" synset="c-wheel"/></LexicalEntry>
    <LexicalEntry id="w-tyre"><Lemma writtenForm="tyre" partOfSpeech="n"/><Sense id="s-tyre" synset="c-tyre"/></LexicalEntry>
    <LexicalEntry id="w-tire"><Lemma writtenForm="tire" partOfSpeech="n"/><Sense id="s-tire" synset="c-tyre"/></LexicalEntry>
    <LexicalEntry id="w-seat"><Lemma writtenForm="seat" partOfSpeech="n"/><Sense id="s-seat" synset="c-seat"/></LexicalEntry>
    <LexicalEntry id="w-person"><Lemma writtenForm="person" partOfSpeech="n"/><Sense id="s-person" synset="c-person"/></LexicalEntry>
    <LexicalEntry id="w-driver"><Lemma writtenForm="driver" partOfSpeech="n"/><Sense id="s-driver" synset="c-driver"/></LexicalEntry>
    <LexicalEntry id="w-teacher"><Lemma writtenForm="teacher" partOfSpeech="n"/><Sense id="s-teacher" synset="c-teacher"/></LexicalEntry>
    <LexicalEntry id="w-doctor"><Lemma writtenForm="doctor" partOfSpeech="n"/><Sense id="s-doctor" synset="c-doctor"/></LexicalEntry>
    <LexicalEntry id="w-builder"><Lemma writtenForm="builder" partOfSpeech="n"/><Sense id="s-builder" synset="c-builder"/></LexicalEntry>
    <LexicalEntry id="w-friend"><Lemma writtenForm="friend" partOfSpeech="n"/><Sense id="s-friend" synset="c-friend"/></LexicalEntry>
    <LexicalEntry id="w-food"><Lemma writtenForm="food" partOfSpeech="n"/><Sense id="s-food" synset="c-food"/></LexicalEntry>
    <LexicalEntry id="w-bread"><Lemma writtenForm="bread" partOfSpeech="n"/><Sense id="s-bread" synset="c-bread"/></LexicalEntry>
    <LexicalEntry id="w-soup"><Lemma writtenForm="soup" partOfSpeech="n"/><Sense id="s-soup" synset="c-soup"/></LexicalEntry>
    <LexicalEntry id="w-cake"><Lemma writtenForm="cake" partOfSpeech="n"/><Sense id="s-cake" synset="c-cake"/></LexicalEntry>
    <LexicalEntry id="w-dough"><Lemma writtenForm="dough" partOfSpeech="n"/><Sense id="s-dough" synset="c-dough"/></LexicalEntry>
    <LexicalEntry id="w-flour"><Lemma writtenForm="flour" partOfSpeech="n"/><Sense id="s-flour" synset="c-flour"/></LexicalEntry>
    <LexicalEntry id="w-place"><Lemma writtenForm="place" partOfSpeech="n"/><Sense id="s-place" synset="c-place"/></LexicalEntry>
    <LexicalEntry id="w-city"><Lemma writtenForm="city" partOfSpeech="n"/><Sense id="s-city" synset="c-city"/></LexicalEntry>
    <LexicalEntry id="w-town"><Lemma writtenForm="town" partOfSpeech="n"/><Sense id="s-town" synset="c-city"/></LexicalEntry>
    <LexicalEntry id="w-village"><Lemma writtenForm="village" partOfSpeech="n"/><Sense id="s-village" synset="c-village"/></LexicalEntry>
    <LexicalEntry id="w-hong_kong"><Lemma writtenForm="hong kong" partOfSpeech="n"/><Sense id="s-hong_kong" synset="c-hong_kong"/></LexicalEntry>
    <LexicalEntry id="w-new_york"><Lemma writtenForm="new york" partOfSpeech="n"/><Sense id="s-new_york" synset="c-new_york"/></LexicalEntry>
    <LexicalEntry id="w-trade"><Lemma writtenForm="trade" partOfSpeech="v"/><Sense id="s-trade" synset="c-trade"/></LexicalEntry>
    <LexicalEntry id="w-buy"><Lemma writtenForm="buy" partOfSpeech="v"/><Sense id="s-buy" synset="c-buy"/></LexicalEntry>
    <LexicalEntry id="w-purchase"><Lemma writtenForm="purchase" partOfSpeech="v"/><Sense id="s-purchase" synset="c-buy"/></LexicalEntry>
    <LexicalEntry id="w-sell"><Lemma writtenForm="sell" partOfSpeech="v"/><Sense id="s-sell" synset="c-sell"/></LexicalEntry>
    <LexicalEntry id="w-pay"><Lemma writtenForm="pay" partOfSpeech="v"/><Sense id="s-pay" synset="c-pay"/></LexicalEntry>
    <LexicalEntry id="w-order"><Lemma writtenForm="order" partOfSpeech="v"/><Sense id="s-order" synset="c-order"/></LexicalEntry>
    <LexicalEntry id="w-move"><Lemma writtenForm="move" partOfSpeech="v"/><Sense id="s-move" synset="c-move"/></LexicalEntry>
    <LexicalEntry id="w-arrive"><Lemma writtenForm="arrive" partOfSpeech="v"/><Sense id="s-arrive" synset="c-arrive"/></LexicalEntry>
    <LexicalEntry id="w-leave"><Lemma writtenForm="leave" partOfSpeech="v"/><Sense id="s-leave" synset="c-leave"/></LexicalEntry>
    <LexicalEntry id="w-walk"><Lemma writtenForm="walk" partOfSpeech="v"/><Sense id="s-walk" synset="c-walk"/></LexicalEntry>
    <LexicalEntry id="w-drive"><Lemma writtenForm="drive" partOfSpeech="v"/><Sense id="s-drive" synset="c-drive"/></LexicalEntry>
    <LexicalEntry id="w-return"><Lemma writtenForm="return" partOfSpeech="v"/><Sense id="s-return" synset="c-return"/></LexicalEntry>
    <LexicalEntry id="w-speak"><Lemma writtenForm="speak" partOfSpeech="v"/><Sense id="s-speak" synset="c-speak"/></LexicalEntry>
    <LexicalEntry id="w-say"><Lemma writtenForm="say" partOfSpeech="v"/><Sense id="s-say" synset="c-say"/></LexicalEntry>
    <LexicalEntry id="w-tell"><Lemma writtenForm="tell" partOfSpeech="v"/><Sense id="s-tell" synset="c-say"/></LexicalEntry>
    <LexicalEntry id="w-ask"><Lemma writtenForm="ask" partOfSpeech="v"/><Sense id="s-ask" synset="c-ask"/></LexicalEntry>
    <LexicalEntry id="w-call"><Lemma writtenForm="call" partOfSpeech="v"/><Sense id="s-call" synset="c-call"/></LexicalEntry>
    <LexicalEntry id="w-write"><Lemma writtenForm="write" partOfSpeech="v"/><Sense id="s-write" synset="c-write"/></LexicalEntry>
    <LexicalEntry id="w-feel"><Lemma writtenForm="feel" partOfSpeech="v"/><Sense id="s-feel" synset="c-feel"/></LexicalEntry>
    <LexicalEntry id="w-hope"><Lemma writtenForm="hope" partOfSpeech="v"/><Sense id="s-hope" synset="c-hope"/></LexicalEntry>
    <LexicalEntry id="w-want"><Lemma writtenForm="want" partOfSpeech="v"/><Sense id="s-want" synset="c-want"/></LexicalEntry>
    <LexicalEntry id="w-wish"><Lemma writtenForm="wish" partOfSpeech="v"/><Sense id="s-wish" synset="c-want"/></LexicalEntry>
    <LexicalEntry id="w-fear"><Lemma writtenForm="fear" partOfSpeech="v"/><Sense id="s-fear" synset="c-fear"/></LexicalEntry>
    <LexicalEntry id="w-change"><Lemma writtenForm="change" partOfSpeech="v"/><Sense id="s-change" synset="c-change"/></LexicalEntry>
    <LexicalEntry id="w-break"><Lemma writtenForm="break" partOfSpeech="v"/><Sense id="s-break" synset="c-break"/></LexicalEntry>
    <LexicalEntry id="w-fix"><Lemma writtenForm="fix" partOfSpeech="v"/><Sense id="s-fix" synset="c-fix"/></LexicalEntry>
    <LexicalEntry id="w-repair"><Lemma writtenForm="repair" partOfSpeech="v"/><Sense id="s-repair" synset="c-fix"/></LexicalEntry>
    <LexicalEntry id="w-leak"><Lemma writtenForm="leak" partOfSpeech="v"/><Sense id="s-leak" synset="c-leak"/></LexicalEntry>
    <LexicalEntry id="w-give_up"><Lemma writtenForm="give up" partOfSpeech="v"/><Sense id="s-give_up" synset="c-give_up"/></LexicalEntry>
    <Synset id="c-building" ili="" partOfSpeech="n"></Synset>
    <Synset id="c-house" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-flat" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-hotel" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-school" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-office" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-shop" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building"/></Synset>
    <Synset id="c-room" ili="" partOfSpeech="n"><SynsetRelation relType="holo_part" target="c-building"/></Synset>
    <Synset id="c-kitchen" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-room"/></Synset>
    <Synset id="c-bathroom" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-room"/></Synset>
    <Synset id="c-hall" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-room"/></Synset>
    <Synset id="c-building_part" ili="" partOfSpeech="n"><SynsetRelation relType="holo_part" target="c-building"/></Synset>
    <Synset id="c-roof" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building_part"/><SynsetRelation relType="holo_part" target="c-house"/></Synset>
    <Synset id="c-door" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building_part"/></Synset>
    <Synset id="c-window" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building_part"/></Synset>
    <Synset id="c-wall" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building_part"/></Synset>
    <Synset id="c-floor" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-building_part"/></Synset>
    <Synset id="c-vehicle" ili="" partOfSpeech="n"></Synset>
    <Synset id="c-car" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle"/></Synset>
    <Synset id="c-bus" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle"/></Synset>
    <Synset id="c-train" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle"/></Synset>
    <Synset id="c-bicycle" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle"/></Synset>
    <Synset id="c-boat" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle"/></Synset>
    <Synset id="c-vehicle_part" ili="" partOfSpeech="n"><SynsetRelation relType="holo_part" target="c-vehicle"/></Synset>
    <Synset id="c-engine" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle_part"/><SynsetRelation relType="holo_part" target="c-car"/></Synset>
    <Synset id="c-wheel" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle_part"/></Synset>
    <Synset id="c-tyre" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle_part"/></Synset>
    <Synset id="c-seat" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-vehicle_part"/></Synset>
    <Synset id="c-person" ili="" partOfSpeech="n"></Synset>
    <Synset id="c-driver" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-person"/></Synset>
    <Synset id="c-teacher" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-person"/></Synset>
    <Synset id="c-doctor" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-person"/></Synset>
    <Synset id="c-builder" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-person"/></Synset>
    <Synset id="c-friend" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-person"/></Synset>
    <Synset id="c-food" ili="" partOfSpeech="n"></Synset>
    <Synset id="c-bread" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-food"/></Synset>
    <Synset id="c-soup" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-food"/></Synset>
    <Synset id="c-cake" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-food"/></Synset>
    <Synset id="c-dough" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-food"/></Synset>
    <Synset id="c-flour" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-food"/><SynsetRelation relType="holo_part" target="c-dough"/></Synset>
    <Synset id="c-place" ili="" partOfSpeech="n"></Synset>
    <Synset id="c-city" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-place"/></Synset>
    <Synset id="c-village" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-place"/></Synset>
    <Synset id="c-hong_kong" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-place"/></Synset>
    <Synset id="c-new_york" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="c-place"/></Synset>
    <Synset id="c-trade" ili="" partOfSpeech="v"></Synset>
    <Synset id="c-buy" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-trade"/></Synset>
    <Synset id="c-sell" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-trade"/></Synset>
    <Synset id="c-pay" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-trade"/></Synset>
    <Synset id="c-order" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-trade"/></Synset>
    <Synset id="c-move" ili="" partOfSpeech="v"></Synset>
    <Synset id="c-arrive" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-move"/></Synset>
    <Synset id="c-leave" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-move"/></Synset>
    <Synset id="c-walk" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-move"/></Synset>
    <Synset id="c-drive" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-move"/></Synset>
    <Synset id="c-return" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-move"/></Synset>
    <Synset id="c-speak" ili="" partOfSpeech="v"></Synset>
    <Synset id="c-say" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-speak"/></Synset>
    <Synset id="c-ask" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-speak"/></Synset>
    <Synset id="c-call" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-speak"/></Synset>
    <Synset id="c-write" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-speak"/></Synset>
    <Synset id="c-feel" ili="" partOfSpeech="v"></Synset>
    <Synset id="c-hope" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-feel"/></Synset>
    <Synset id="c-want" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-feel"/></Synset>
    <Synset id="c-fear" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-feel"/></Synset>
    <Synset id="c-change" ili="" partOfSpeech="v"></Synset>
    <Synset id="c-break" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-change"/></Synset>
    <Synset id="c-fix" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-change"/></Synset>
    <Synset id="c-leak" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-change"/></Synset>
    <Synset id="c-give_up" ili="" partOfSpeech="v"><SynsetRelation relType="hypernym" target="c-change"/></Synset>
  </Lexicon>
</LexicalResource>
